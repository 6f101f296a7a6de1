// Package attachment takes in the files that come with a request, and gives them to a model.
package attachment

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
	"beadle/internal/ground/picture"
)

// MaxFiles bounds the attachments of one request.
const MaxFiles = 20

// The longer sides of the image that a model first sees, and of the one that it sees in later turns.
const (
	viewSide  = 2048
	smallSide = 512
)

const textType = "text/plain"

// names returns what the file at an index is stored as: as it came, as a model reads it, and shrunk.
func names(i int) (original, view, small string) {
	original = strconv.Itoa(i + 1)
	return original, original + "-view", original + "-small"
}

// Admit finds out what each of a request's files is, and readies it to be stored. It refuses any that a
// model could not read.
func Admit(req *run.Request) error {
	if len(req.Files) == 0 {
		return nil
	} else if len(req.Files) > MaxFiles {
		return fault.New(fault.Invalid, "files: there are %d; send at most %d at once", len(req.Files), MaxFiles)
	}
	req.Uploads = map[string][]byte{}
	for i := range req.Files {
		f := &req.Files[i]
		original, view, small := names(i)
		f.Name, f.Size = cmp.Or(f.Name, "file "+original), len(f.Data)
		if err := id.Check("a file's name", f.Name); err != nil {
			return err
		}
		mediaType, copies, err := read(*f)
		if err != nil {
			return fault.New(fault.Invalid, "the file %q %w", f.Name, err)
		}
		req.Uploads[original], req.Uploads[view] = f.Data, copies[0]
		if f.Type, f.Data = mediaType, nil; len(copies) > 1 {
			req.Uploads[small] = copies[1]
		}
	}
	return nil
}

// read goes by a file's content, since its name and stated type are often wrong.
func read(f run.File) (mediaType string, copies [][]byte, err error) {
	if len(f.Data) == 0 {
		return "", nil, errors.New("is empty")
	}
	// Some formats' signatures are letters that a text may begin with too.
	if utf8.Valid(f.Data) && !bytes.Contains(f.Data, []byte{0}) && !bytes.HasPrefix(f.Data, []byte("%PDF-")) {
		return textType, [][]byte{bytes.TrimPrefix(f.Data, []byte("\uFEFF"))}, nil
	}
	if mediaType, copies, err = picture.Fit(f.Data, viewSide, smallSide); err == nil {
		return mediaType, copies, nil
	} else if !errors.Is(err, picture.ErrNotImage) {
		return "", nil, fmt.Errorf("cannot be read: %w", err)
	}
	if found := http.DetectContentType(f.Data); !strings.HasPrefix(found, "text/") {
		if found == "application/octet-stream" || found == "application/zip" { // the sender may know better
			found = cmp.Or(f.Type, found)
		}
		return "", nil, fmt.Errorf("is %.100s, which is not supported; attach text, or an image as PNG, JPEG, GIF, WebP, BMP or TIFF", found)
	}
	text, err := decode(f)
	return textType, [][]byte{text}, err
}

// Text is an attachment that is read as text.
type Text struct{ Name, Text string }

// Of returns the files that came with a message of the request's history, counting from 1, or with its input.
func Of(s run.Scope, message int) (images []model.Image, texts []Text, err error) {
	for i, f := range s.Request().Files {
		if f.Of != message {
			continue
		}
		_, view, small := names(i)
		stored := run.Stored{Run: s.RunID(), Name: view}
		if f.Type != textType {
			images = append(images, model.Image{Type: f.Type, File: stored, Small: small})
			continue
		}
		text, err := s.Load(stored)
		if err != nil {
			return nil, nil, err
		}
		texts = append(texts, Text{f.Name, string(text)})
	}
	return images, texts, nil
}

// Mark notes that the request's files, if it has any, are outside content.
func Mark(ctx context.Context, s run.Scope) error {
	if len(s.Request().Files) == 0 {
		return nil
	}
	_, err := s.Note(ctx, "files", "", func(step *run.Step) error {
		step.Outside = true
		return nil
	})
	return err
}

func decode(f run.File) ([]byte, error) {
	reader, err := charset.NewReader(bytes.NewReader(f.Data), f.Type)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(reader)
	return bytes.TrimPrefix(text, []byte("\uFEFF")), err
}
