package picture

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
)

var errTooLarge = errors.New("the copy is too large")

// encodeAll turns and encodes the copies. Turning comes after shrinking, when there is less to move.
func (s source) encodeAll(copies []image.Image, format string, encode func(image.Image) ([]byte, error)) (fitted [][]byte, err error) {
	fitted = make([][]byte, len(copies))
	for i, img := range copies {
		if s.turn != nil {
			img = s.turn(img)
		} else if format == s.format && img.Bounds().Size() == image.Pt(s.Width, s.Height) {
			if fitted[i] = s.stripped(); fitted[i] != nil && len(fitted[i]) < maxBytes {
				continue
			}
		}
		if fitted[i], err = encode(img); err != nil {
			return nil, err
		}
	}
	return fitted, nil
}

// bounded stops an encoder as soon as it has written too much.
type bounded struct{ bytes.Buffer }

func (b *bounded) Write(p []byte) (int, error) {
	if b.Len()+len(p) >= maxBytes {
		return 0, errTooLarge
	}
	return b.Buffer.Write(p)
}

func encodePNG(img image.Image) ([]byte, error) {
	var out bounded
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, img)
	return out.Bytes(), err
}

// encodeJPEG lays img on white, since JPEG would show what is transparent as black, and shrinks it
// further if it must.
func encodeJPEG(img image.Image) ([]byte, error) {
	for {
		bounds := img.Bounds()
		flat := image.NewRGBA(bounds)
		draw.Draw(flat, bounds, image.White, image.Point{}, draw.Src)
		draw.Draw(flat, bounds, img, bounds.Min, draw.Over)
		var out bounded
		if err := jpeg.Encode(&out, flat, &jpeg.Options{Quality: 85}); !errors.Is(err, errTooLarge) {
			return out.Bytes(), err
		}
		img = shrink(img, max(bounds.Dx(), bounds.Dy())*3/4)
	}
}
