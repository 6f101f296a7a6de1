package picture

import (
	"bytes"
	"image"
	"image/draw"
	_ "image/gif" // registers the format
	"slices"

	_ "golang.org/x/image/bmp" // these do likewise
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"beadle/internal/ground/fault"
)

// formats leaves out those that other packages register, which plain text can be mistaken for.
var formats = []string{"png", "jpeg", "gif", "webp", "bmp", "tiff"}

// source is an image as it was given, and what its header says.
type source struct {
	image.Config
	data   []byte
	format string
	turn   turn // nil if it is upright
}

func inspect(data []byte) (source, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case !slices.Contains(formats, format):
		return source{}, ErrNotImage
	case err != nil:
		return source{}, damaged(err)
	case config.Width < 1 || config.Height < 1:
		return source{}, fault.New(fault.Invalid, "the image is damaged: it has no pixels")
	case max(config.Width, config.Height) > maxEdge || int64(config.Width)*int64(config.Height) > maxPixels:
		return source{}, fault.New(fault.TooLarge,
			"the image has too many pixels, %d by %d; shrink it to at most %d megapixels and %d a side",
			config.Width, config.Height, maxPixels/1_000_000, maxEdge)
	case format == "webp" && string(data[12:16]) == "VP8X" && data[20]&animated != 0:
		return source{}, fault.New(fault.Invalid, "an animated WebP image cannot be read; send one frame of it, or a GIF")
	}
	return source{config, data, format, orientation(data, format)}, nil
}

// animated is a flag in WebP's extended header.
const animated = 1 << 1

// decode does not use imaging's own, which reads every frame and may run ImageMagick.
func (s source) decode() (image.Image, error) {
	img, _, err := image.Decode(bytes.NewReader(s.data))
	if err != nil {
		return nil, damaged(err)
	}
	// A GIF's first frame may not fill the image, and imaging misreads the transparency of a lossy WebP.
	whole, frame := image.Rect(0, 0, s.Width, s.Height), img.Bounds()
	if _, misread := img.(*image.NYCbCrA); misread || frame != whole {
		canvas := image.NewRGBA(whole)
		draw.Draw(canvas, frame, img, frame.Min, draw.Src)
		return canvas, nil
	}
	return img, nil
}
