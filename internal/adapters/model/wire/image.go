package wire

import (
	"encoding/base64"

	"beadle/internal/contracts/model"
)

// DataURL returns an address that holds image itself.
func DataURL(image model.Image) string {
	return "data:" + image.Type + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}
