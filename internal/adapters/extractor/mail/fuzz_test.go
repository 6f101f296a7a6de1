package mail

import (
	"slices"
	"testing"

	"beadle/internal/adapters/extractor/delimited"
	"beadle/internal/adapters/extractor/web"
	"beadle/internal/contracts/document"
	"beadle/internal/contracts/document/documenttest"
)

func FuzzEML(f *testing.F) {
	f.Add("Subject: =?iso-8859-1?q?caf=E9?=\nContent-Type: multipart/mixed; boundary=b\n\n" +
		"--b\nContent-Type: multipart/alternative; boundary=c\n\n--c\n\nplain\n--c\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>=C3=A9\n--c--\n" +
		"--b\nContent-Disposition: attachment; filename=a.csv\nContent-Transfer-Encoding: base64\n\nYSxiCjEsMg==\n" +
		"--b\nContent-Type: message/rfc822\n\nSubject: inner\n\nhello\n--b--\n")
	reader := document.NewReader(nil, EML, web.HTML, delimited.CSV)
	f.Fuzz(func(t *testing.T, data string) { documenttest.ReadsOrRefuses(t, reader, "a.eml", data) })
}

// The seed is patched, since a compound file of random bytes would not get past its header.
func FuzzMSG(f *testing.F) {
	saved := compoundMessage()
	reader := document.NewReader(nil, MSG, web.HTML, delimited.CSV)
	f.Add(uint16(0), []byte{})
	f.Add(uint16(2*sector+entry+0x48), []byte{1, 0, 0, 0}) // an entry that is its own sibling
	f.Fuzz(func(t *testing.T, at uint16, patch []byte) {
		changed := slices.Clone(saved)
		copy(changed[int(at)%len(saved):], patch)
		documenttest.ReadsOrRefuses(t, reader, "a.msg", string(changed))
	})
}
