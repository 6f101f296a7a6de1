package respond

import (
	"fmt"
	"io"
	"mime/multipart"

	"beadle/internal/ground/fault"
)

// EachPart hands over each part of a form, read whole, until visit fails. The limit bounds the work on a form of tiny parts.
func EachPart(form *multipart.Reader, limit int, visit func(*multipart.Part, []byte) error) error {
	for range limit + 1 {
		part, err := form.NextPart()
		if err == io.EOF { // a wrapped one means that the form broke off
			return nil
		} else if err != nil {
			return fmt.Errorf("the multipart body is malformed: %w", err)
		}
		if data, err := io.ReadAll(part); err != nil {
			return err
		} else if err := visit(part, data); err != nil {
			return err
		}
	}
	return fault.New(fault.TooLarge, "the form has more than %d parts; send fewer at once", limit)
}
