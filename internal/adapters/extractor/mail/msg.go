package mail

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/richardlehane/mscfb"

	"beadle/internal/contracts/document"
)

// MSG reads a message as Outlook saves it.
var MSG = document.Extractor{Format: document.MSG, Read: readMSG}

// The properties that matter here, by their ids in Microsoft's specification, MS-OXPROPS.
const (
	propSubject       = "0037"
	propSenderName    = "0C1A"
	propSenderAddress = "0C1F"
	propSenderSMTP    = "5D01"
	propBody          = "1000"
	propRTF           = "1009"
	propHTML          = "1013"
	propDisplayName   = "3001"
	propAddress       = "3003"
	propSMTP          = "39FE"
	propContent       = "3701"
	propShortName     = "3704"
	propFileName      = "3707"

	// These have a fixed size, and are listed together by id and type.
	tagSent          = 0x00390040
	tagRecipientType = 0x0C150003
)

const valuePrefix = "__substg1.0_"

// storage is a folder of a compound file: a message, a recipient or an attachment.
type storage struct {
	streams map[string][]byte
	folders map[string]*storage
}

func (s *storage) folder(name string) *storage {
	if s.folders[name] == nil {
		s.folders[name] = &storage{map[string][]byte{}, map[string]*storage{}}
	}
	return s.folders[name]
}

func readMSG(ctx context.Context, f *document.File) (document.Document, error) {
	root, err := unpack(f.Data)
	if err != nil {
		return document.Document{}, document.Damaged(err)
	}
	return root.document(ctx, f)
}

func unpack(data []byte) (*storage, error) {
	compound, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	root, room := &storage{map[string][]byte{}, map[string]*storage{}}, int64(len(data))
	for _, stream := range compound.File {
		if stream.FileInfo().IsDir() {
			continue
		} else if room -= stream.Size; room < 0 || stream.Size < 0 || len(stream.Path) > maxNesting {
			return nil, errors.New("its parts are larger than the whole")
		}
		s := root
		for _, name := range stream.Path {
			s = s.folder(name)
		}
		if s.streams[stream.Name], err = io.ReadAll(stream); err != nil {
			return nil, err
		}
	}
	return root, nil
}

func (s *storage) binary(id string) []byte { return s.streams[valuePrefix+id+"0102"] }

// text reads a property that is in UTF-16, or else in the sender's code page.
func (s *storage) text(id string) string {
	if wide := s.streams[valuePrefix+id+"001F"]; len(wide) > 0 {
		return document.Source{Data: append([]byte("\xFF\xFE"), wide...)}.Text()
	}
	return document.Source{Data: bytes.TrimRight(s.streams[valuePrefix+id+"001E"], "\x00")}.Text()
}

// fixed reads a number. The list's header differs in length, but its entries end with it.
func (s *storage) fixed(tag uint32) uint64 {
	list := s.streams["__properties_version1.0"]
	for at := len(list) - 16; at >= 8; at -= 16 {
		if binary.LittleEndian.Uint32(list[at:]) == tag {
			return binary.LittleEndian.Uint64(list[at+8:])
		}
	}
	return 0
}

// person leaves out Exchange's own addresses, which mean nothing outside it.
func (s *storage) person(nameID, smtpID, addressID string) string {
	name, address := s.text(nameID), cmp.Or(s.text(smtpID), s.text(addressID))
	if !strings.Contains(address, "@") || name == "" || strings.Trim(name, "'") == address {
		return cmp.Or(strings.Trim(name, "'"), address)
	}
	return name + " <" + address + ">"
}

func (s *storage) document(ctx context.Context, f *document.File) (document.Document, error) {
	m := message{subject: s.text(propSubject), from: s.person(propSenderName, propSenderSMTP, propSenderAddress)}
	if ticks := s.fixed(tagSent); ticks > 0 {
		const secondsFrom1601 = 11_644_473_600
		m.date = time.Unix(int64(ticks/1e7)-secondsFrom1601, 0).UTC().Format(time.RFC1123Z)
	}
	if html := s.binary(propHTML); len(html) > 0 {
		m.bodies = []document.Source{{Name: htmlBody, Data: html}}
	} else if text := s.text(propBody); text != "" {
		m.bodies = []document.Source{{Name: plainBody, Data: []byte(text)}}
	} else if s.binary(propRTF) != nil {
		f.Warnf("the message's body is only in RTF, which is not supported; save it as EML")
	}
	if len(s.folders) > maxParts {
		return document.Document{}, document.TooMany(maxParts, "parts")
	}
	recipients := map[uint32][]string{}
	for _, name := range slices.Sorted(maps.Keys(s.folders)) {
		part := s.folders[name]
		if strings.HasPrefix(name, "__recip") {
			kind := uint32(part.fixed(tagRecipientType))
			recipients[kind] = append(recipients[kind], part.person(propDisplayName, propSMTP, propAddress))
		} else if strings.HasPrefix(name, "__attach") {
			attached, err := part.attachment(ctx, f)
			if err != nil {
				return document.Document{}, err
			}
			m.attachments = append(m.attachments, attached)
		}
	}
	m.to, m.cc = strings.Join(recipients[1], ", "), strings.Join(recipients[2], ", ")
	return m.document(ctx, f)
}

func (s *storage) attachment(ctx context.Context, f *document.File) (document.Source, error) {
	name := cmp.Or(s.text(propFileName), s.text(propShortName), s.text(propDisplayName))
	if inner := s.folders[valuePrefix+propContent+"000D"]; inner != nil { // a message, which is a folder and not a file
		doc, err := inner.document(ctx, f)
		return document.Source{Name: name, Data: []byte(doc.Markdown())}, err
	}
	return document.Source{Name: name, Data: s.binary(propContent)}, nil
}
