package picture

import (
	"bytes"
	"image"

	"github.com/bep/imagemeta"
	"github.com/kovidgoyal/imaging"
)

// A turn makes an image upright.
type turn func(image.Image) image.Image

// turns are indexed by EXIF orientation.
var turns = [...]turn{
	2: imaging.FlipH, 3: imaging.Rotate180, 4: imaging.FlipV,
	5: imaging.Transpose, 6: imaging.Rotate270, 7: imaging.Transverse, 8: imaging.Rotate90,
}

var withEXIF = map[string]imagemeta.ImageFormat{
	"jpeg": imagemeta.JPEG, "png": imagemeta.PNG, "webp": imagemeta.WebP, "tiff": imagemeta.TIFF,
}

// orientation returns the turn that an image needs, or nil. Metadata that cannot be read asks for none.
func orientation(data []byte, format string) (needed turn) {
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: bytes.NewReader(data), ImageFormat: withEXIF[format], Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Tag == "Orientation" && tag.Namespace == "IFD0" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			if value, ok := tag.Value.(uint16); ok && int(value) < len(turns) {
				needed = turns[value]
			}
			return imagemeta.ErrStopWalking
		},
	})
	return needed
}
