package attachment

import (
	"slices"

	"beadle/internal/contracts/model"
)

// Aging says what becomes of the images of earlier turns.
type Aging string

// The ways of aging. Empty means [Shrink].
const (
	Shrink Aging = "shrink"
	Drop   Aging = "drop"
	Keep   Aging = "keep"
)

// Apply ages the images in earlier messages, in place. Beyond the latest [MaxFiles] they are dropped
// in any case, since providers refuse a request with many more.
func (a Aging) Apply(earlier []model.Message) {
	room := MaxFiles
	for i := range slices.Backward(earlier) {
		m := &earlier[i]
		switch room -= len(m.Images); {
		case len(m.Images) == 0:
		case a == Drop || room < 0:
			m.Text, m.Images = m.Text+model.NoImage, nil
		case a != Keep:
			m.Images = slices.Clone(m.Images)
			for j := range m.Images {
				m.Images[j].File.Name = m.Images[j].Small
			}
		}
	}
}
