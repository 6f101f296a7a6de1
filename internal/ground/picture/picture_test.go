package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
)

var red, blue = color.NRGBA{R: 255, A: 255}, color.NRGBA{B: 255, A: 255}

// flag is blue with a red upper left quarter, as are the files in testdata, at 64 by 32.
func flag(width, height int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	draw.Draw(img, img.Rect, image.NewUniform(blue), image.Point{}, draw.Src)
	draw.Draw(img, image.Rect(0, 0, width/2, height/2), image.NewUniform(red), image.Point{}, draw.Src)
	return img
}

func asJPEG(w io.Writer, img image.Image) error { return jpeg.Encode(w, img, nil) }
func asGIF(w io.Writer, img image.Image) error  { return gif.Encode(w, img, nil) }
func asTIFF(w io.Writer, img image.Image) error { return tiff.Encode(w, img, nil) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func encoded(t testing.TB, encode func(io.Writer, image.Image) error, img image.Image) []byte {
	var out bytes.Buffer
	must(t, encode(&out, img))
	return out.Bytes()
}

func stored(t *testing.T, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	must(t, err)
	return data
}

// oriented adds an EXIF segment to a JPEG.
func oriented(photo []byte, orientation byte) []byte {
	const segment = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00"
	return slices.Concat(photo[:2], []byte(segment), []byte{orientation, 0, 0, 0, 0, 0, 0}, photo[2:])
}

// look fits an image, and describes each copy by its type, its size and the colours of its quarters.
func look(t *testing.T, data []byte, sides ...int) string {
	t.Helper()
	mediaType, fitted, err := Fit(data, sides...)
	must(t, err)
	var looks []string
	for _, one := range fitted {
		img, format, err := image.Decode(bytes.NewReader(one))
		must(t, err)
		if "image/"+format != mediaType || len(one) >= 3_500_000 {
			t.Errorf("a copy is %d bytes of %s, and is said to be %s", len(one), format, mediaType)
		}
		size, quarters := img.Bounds().Size(), ""
		for _, p := range []image.Point{{1, 1}, {3, 1}, {1, 3}, {3, 3}} {
			colours := color.Palette{red, blue, color.White, color.Black, color.Transparent}
			quarters += string("rbwk-"[colours.Index(img.At(size.X*p.X/4, size.Y*p.Y/4))])
		}
		looks = append(looks, fmt.Sprintf("%s %dx%d %s", format, size.X, size.Y, quarters))
	}
	return strings.Join(looks, ", ")
}

func TestFormats(t *testing.T) {
	var frames bytes.Buffer
	must(t, gif.EncodeAll(&frames, &gif.GIF{
		Delay: []int{1, 1}, Config: image.Config{Width: 64, Height: 32},
		Image: []*image.Paletted{
			image.NewPaletted(image.Rect(32, 16, 64, 32), color.Palette{red}), image.NewPaletted(image.Rect(0, 0, 64, 32), color.Palette{blue}),
		},
	}))
	const upright, turned = "png 64x32 rbbb, png 16x8 rbbb", "png 32x64 brbb, png 8x16 brbb"
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"png":              {encoded(t, png.Encode, flag(64, 32)), upright},
		"gif":              {encoded(t, asGIF, flag(64, 32)), upright},
		"bmp":              {encoded(t, bmp.Encode, flag(64, 32)), upright},
		"tiff":             {encoded(t, asTIFF, flag(64, 32)), upright},
		"jpeg":             {encoded(t, asJPEG, flag(200, 400)), "jpeg 50x100 rbbb, jpeg 8x16 rbbb"},
		"a thin one":       {encoded(t, png.Encode, flag(5000, 1)), "png 100x1 bbbb, png 16x1 bbbb"},
		"an animated gif":  {frames.Bytes(), "png 64x32 ---r, png 16x8 ---r"},
		"lossy webp":       {stored(t, "lossy.webp"), "jpeg 64x32 rbbb, jpeg 16x8 rbbb"},
		"transparent webp": {stored(t, "clear.webp"), "png 64x32 r---, png 16x8 r---"},
		"turned webp":      {stored(t, "turned.webp"), turned},
		"turned png":       {stored(t, "turned.png"), turned},
		"turned tiff":      {stored(t, "turned.tiff"), turned},
	} {
		if got := look(t, c.data, 100, 16); got != c.want {
			t.Errorf("%s gave %s; want %s", name, got, c.want)
		}
	}
}

func TestOrientations(t *testing.T) {
	photo := encoded(t, asJPEG, flag(64, 32))
	for orientation, want := range []string{
		"64x32 rbbb", "64x32 rbbb", "64x32 brbb", "64x32 bbbr", "64x32 bbrb", "32x64 rbbb", "32x64 brbb", "32x64 bbbr", "32x64 bbrb", "64x32 rbbb",
	} {
		if got := look(t, oriented(photo, byte(orientation)), 100); got != "jpeg "+want {
			t.Errorf("the orientation %d gave %s; want %s", orientation, got, want)
		}
	}
}

func TestEveryKindOfPixelSurvivesShrinkingAndTurning(t *testing.T) {
	r := image.Rect(0, 0, 64, 32)
	images := []image.Image{}
	for _, img := range []draw.Image{
		image.NewRGBA(r), image.NewRGBA64(r), image.NewNRGBA64(r), image.NewGray(r), image.NewGray16(r), image.NewCMYK(r),
		image.NewPaletted(r, color.Palette{color.Transparent, red}), image.NewPaletted(r, color.Palette{blue, red}),
	} {
		draw.Draw(img, image.Rect(0, 0, 32, 16), flag(64, 32), image.Point{}, draw.Src)
		images = append(images, img)
	}
	for ratio := range image.YCbCrSubsampleRatio410 + 1 {
		img := image.NewYCbCr(r, ratio)
		for y := range 16 {
			for x := range 32 {
				img.Y[img.YOffset(x, y)], img.Cr[img.COffset(x, y)] = 100, 200
			}
		}
		images = append(images, img)
	}
	for i, img := range images {
		plain := image.NewNRGBA(r)
		draw.Draw(plain, r, img, image.Point{}, draw.Src)
		for orientation, turn := range turns {
			if turn == nil {
				turn = func(img image.Image) image.Image { return shrink(img, 32) }
			}
			got, want := turn(img), turn(plain)
			for _, p := range []image.Point{{4, 4}, {28, 4}, {4, 12}, {28, 12}, {4, 28}, {28, 28}} {
				a, b := color.NRGBAModel.Convert(got.At(p.X, p.Y)), color.NRGBAModel.Convert(want.At(p.X, p.Y))
				if p.In(want.Bounds()) && a != b {
					t.Errorf("image %d, a %T, in the orientation %d has %v at %v; want %v", i, img, orientation, a, p, b)
				}
			}
		}
	}
}

func TestWhatFitsLosesOnlyItsMetadata(t *testing.T) {
	const place = "51.5N 0.1W"
	segment := func(marker byte, content string) []byte {
		return append(binary.BigEndian.AppendUint16([]byte{0xFF, marker}, uint16(2+len(content))), content...)
	}
	chunk := func(kind, content string) []byte {
		framed := append(binary.BigEndian.AppendUint32(nil, uint32(len(content))), kind+content...)
		return binary.BigEndian.AppendUint32(framed, crc32.ChecksumIEEE(framed[4:]))
	}
	photo, drawing := encoded(t, asJPEG, noise(64, 32)), encoded(t, png.Encode, flag(64, 32))
	profile, gamma := segment(0xE2, "ICC_PROFILE\x00wide"), chunk("gAMA", "\x00\x00\xb1\x8f")
	notes := slices.Concat(segment(0xE1, "Exif\x00\x00"+place), segment(0xE1, "http://ns.adobe.com/xap/1.0/\x00"+place),
		segment(0xE2, "MPF\x00"+place), segment(0xED, place), []byte{0xFF}, segment(0xFE, place))
	texts := slices.Concat(chunk("eXIf", place), chunk("iTXt", place), chunk("tEXt", place), chunk("caBX", place))
	const header = 33
	end := len(photo) - 2
	for name, c := range map[string]struct{ data, want []byte }{
		"jpeg": {
			slices.Concat(photo[:2], notes, profile, photo[2:end], notes, photo[end:], []byte(place)), slices.Concat(photo[:2], profile, photo[2:]),
		},
		"png": {
			slices.Concat(drawing[:header], texts, gamma, drawing[header:], []byte(place)), slices.Concat(drawing[:header], gamma, drawing[header:]),
		},
		"upright":             {oriented(photo, 1), photo},
		"turned":              {oriented(slices.Concat(photo[:2], notes, photo[2:]), 6), nil},
		"with a stray marker": {slices.Concat(photo[:2], []byte{0xFF, 0xD0, 0, byte(2 + len(place))}, []byte(place), photo[2:]), nil},
		"with stray bytes":    {slices.Concat(photo[:2], notes, []byte(place), photo[2:]), nil},
	} {
		_, fitted, err := Fit(c.data, 63, 64)
		must(t, err)
		if bytes.Contains(slices.Concat(fitted...), []byte(place)) || len(fitted[1]) == 0 || c.want != nil && !bytes.Equal(fitted[1], c.want) {
			t.Errorf("%s gave %.200q", name, fitted)
		}
	}
}

func noise(width, height int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix)
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 255
	}
	return img
}

func TestHeavyPNGBecomesJPEGOnWhite(t *testing.T) {
	img := noise(1200, 1200)
	draw.Draw(img, image.Rect(200, 200, 400, 400), image.Transparent, image.Point{}, draw.Src)
	got := look(t, encoded(t, png.Encode, img), 2048, 512)
	if !strings.HasPrefix(got, "jpeg 1200x1200 w") || !strings.Contains(got, "jpeg 512x512 w") {
		t.Errorf("got %s", got)
	}
}

func TestHeavyJPEGIsShrunkFurther(t *testing.T) {
	if got := look(t, encoded(t, bmp.Encode, noise(2400, 2400)), 4096); !strings.HasPrefix(got, "jpeg 1800x1800") {
		t.Errorf("got %s", got)
	}
}

func TestRefusals(t *testing.T) {
	for _, text := range []string{"", "hello", "BMW is a maker of cars.", "P1 is the first", "%PDF-1.7", "<svg/>", "RIFF\x00\x00\x00\x00WAVEfmt "} {
		if _, _, err := Fit([]byte(text), 100); !errors.Is(err, ErrNotImage) {
			t.Errorf("%q gave %v", text, err)
		}
	}
	whole := encoded(t, png.Encode, flag(64, 32))
	header := func(width, height uint16) []byte {
		size := binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16([]byte("GIF89a"), width), height)
		return append(size, 0, 0, 0)
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{whole[:12], "damaged"}, {whole[:len(whole)-30], "damaged"}, {header(0, 0), "damaged"}, {header(8000, 8000), "damaged"},
		{header(8000, 8001), "too many pixels"}, {encoded(t, png.Encode, flag(70000, 1)), "too many pixels"},
		{stored(t, "animated.webp"), "animated"},
	} {
		if _, _, err := Fit(c.data, 100); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.16q gave %v; want %q", c.data, err, c.want)
		}
	}
}

func BenchmarkPhoto(b *testing.B) {
	photo := oriented(encoded(b, asJPEG, shrink(noise(6000, 4500), 4000)), 6)
	for b.Loop() {
		_, _, err := Fit(photo, 2048, 512)
		must(b, err)
	}
	b.ReportMetric(float64(len(photo))/1e6, "MB")
}
