package tesseract

import (
	"bytes"
	"image"
	"image/png"

	"github.com/kovidgoyal/imaging"
)

// enlarged doubles a picture that is as coarse as a screenshot, of whose letters Tesseract would drop many.
func enlarged(picture []byte) []byte {
	const coarse = 1800
	config, _, err := image.DecodeConfig(bytes.NewReader(picture))
	if err != nil || max(config.Width, config.Height) > coarse {
		return picture
	}
	img, _, err := image.Decode(bytes.NewReader(picture))
	if err != nil {
		return picture
	}
	var out bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	_ = encoder.Encode(&out, imaging.Resize(img, 2*config.Width, 2*config.Height, imaging.CatmullRom)) // a buffer takes all
	return out.Bytes()
}
