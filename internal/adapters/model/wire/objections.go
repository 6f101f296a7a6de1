package wire

import (
	"beadle/internal/contracts/model"
)

// Objections is a provider's table of what its models cannot take.
type Objections []model.Objection

// Add objects to a setting when the condition holds.
func (o *Objections) Add(when bool, setting model.Setting, why string) {
	if when {
		*o = append(*o, model.Objection{Setting: setting, Why: why})
	}
}

// Warn is [Objections.Add] for a setting whose promise Beadle keeps by itself.
func (o *Objections) Warn(when bool, setting model.Setting, why string) {
	if when {
		*o = append(*o, model.Objection{Setting: setting, Why: why, Harmless: true})
	}
}

// Supported returns an admin's word on what a model can do, or else what its name suggests.
func Supported(word *bool, assumed bool) bool {
	if word != nil {
		return *word
	}
	return assumed
}

// Images objects to req's images, unless the model sees them.
func (o *Objections) Images(req model.Request, sees bool) {
	o.Add(!sees && req.HasImages(), model.Images, "it cannot see images; use a model that can")
}

// NoSerial is the harmless objection of a provider that cannot be asked for one call at a time.
const NoSerial = "it may still ask for several calls at once, which Beadle then runs one at a time"
