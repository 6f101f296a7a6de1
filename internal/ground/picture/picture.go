// Package picture makes images fit to show to a model.
package picture

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/kovidgoyal/imaging"
	"golang.org/x/sync/semaphore"

	"beadle/internal/ground/fault"
)

const (
	maxPixels = 64_000_000
	// maxEdge is JPEG's own limit. Shrinking takes memory by the length of an edge, however thin the image.
	maxEdge = 65535
	// maxBytes stays under the 5 MB that providers allow, once it is in base64.
	maxBytes  = 3_500_000
	maxAtOnce = 4
)

// ErrNotImage says that the content is of none of the formats that [Fit] reads.
var ErrNotImage = errors.New("this is not a PNG, JPEG, GIF, WebP, BMP or TIFF image")

// decoding bounds the pixels that are in memory at once.
var decoding = semaphore.NewWeighted(maxPixels)

// Fit returns an upright copy of an image for each side, with no edge longer than that. The copies are
// all PNG or all JPEG, and each is under 3.5 MB. None has metadata, such as where a photo was taken.
// A PNG or JPEG that needs no other change is not encoded again.
func Fit(data []byte, sides ...int) (mediaType string, fitted [][]byte, err error) {
	if slices.ContainsFunc(sides, func(side int) bool { return side < 1 }) {
		return "", nil, fmt.Errorf("cannot fit an image to the sides %v", sides)
	}
	defer func() {
		if p := recover(); p != nil { // a decoder's slip must not end the process
			mediaType, fitted, err = "", nil, damaged(fmt.Errorf("%v", p))
		}
	}()
	src, err := inspect(data)
	if err != nil {
		return "", nil, err
	}
	weight := max(int64(src.Width)*int64(src.Height), maxPixels/maxAtOnce)
	_ = decoding.Acquire(context.Background(), weight) // fails only when its context ends
	defer decoding.Release(weight)
	whole, err := src.decode() // even if it fits: a provider would refuse a damaged one on every later turn
	if err != nil {
		return "", nil, err
	}

	copies := make([]image.Image, len(sides))
	for i, side := range sides {
		if copies[i] = whole; i > 0 && sides[i-1] >= 2*side { // far quicker, and no less sharp
			copies[i] = copies[i-1]
		}
		copies[i] = shrink(copies[i], side)
	}
	if !isLossy(whole) && src.format != "jpeg" {
		if fitted, err = src.encodeAll(copies, "png", encodePNG); !errors.Is(err, errTooLarge) {
			return "image/png", fitted, err
		}
	}
	fitted, err = src.encodeAll(copies, "jpeg", encodeJPEG)
	return "image/jpeg", fitted, err
}

func damaged(cause error) error {
	return fault.New(fault.Invalid, "the image is damaged, or in a rare form of its format; save it again as PNG or JPEG (%w)", cause)
}

// isLossy reports whether img was stored as photos are, with no transparency.
func isLossy(img image.Image) bool {
	_, ok := img.(*image.YCbCr)
	return ok
}

func shrink(img image.Image, side int) image.Image {
	size := img.Bounds().Size()
	longer := max(size.X, size.Y)
	if longer <= side {
		return img
	}
	scale := func(edge int) int { return max(1, (edge*side+longer/2)/longer) }
	return imaging.Resize(img, scale(size.X), scale(size.Y), imaging.CatmullRom)
}
