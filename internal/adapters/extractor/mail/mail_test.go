package mail

import (
	"strings"
	"testing"

	"beadle/internal/adapters/extractor/delimited"
	"beadle/internal/adapters/extractor/plain"
	"beadle/internal/adapters/extractor/web"
	"beadle/internal/contracts/document"
	"beadle/internal/contracts/document/documenttest"
)

const sent = `From: =?windows-1251?B?zODj4Ofo7Q==?= <shop@example.com>
To: buyer@example.com
Subject: =?utf-8?Q?Caf=C3=A9?= order
MIME-Version: 1.0
Content-Type: multipart/mixed; boundary=outer

--outer
Content-Type: multipart/alternative; boundary=inner

--inner

Plain
--inner
Content-Type: text/html; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

<p>Cr=E8me is on=
 its way</p>
--inner--
--outer
Content-Disposition: attachment; filename="order.csv"
Content-Transfer-Encoding: base64

YTtiCjE7
Mgo=
--outer
Content-Type: application/rtf; name="terms.rtf"

{\rtf1}
--outer
Content-Type: message/rfc822

Subject: Earlier

Any news?
--outer--
`

func TestEML(t *testing.T) {
	reader := document.NewReader(nil, EML, web.HTML, delimited.CSV)
	const want = "# Café order\n\nFrom: Магазин <shop@example.com>\nTo: buyer@example.com\n\nCrème is on its way\n\n" +
		"## Attachment: order.csv\n\n| a | b |\n| --- | --- |\n| 1 | 2 |\n\n## Attachment: terms.rtf\n\n## Attachment: unnamed\n\n# Earlier\n\nAny news?"
	doc := documenttest.Reads(t, reader, "message", strings.ReplaceAll(sent, "\n", "\r\n"), want)
	if len(doc.Warnings) != 1 || !strings.Contains(doc.Warnings[0], "terms.rtf") {
		t.Errorf("the warnings are %q", doc.Warnings)
	}
	doc = documenttest.Reads(t, reader, "cut.eml", strings.TrimSuffix(sent, "--outer--\n"), want)
	if !strings.Contains(strings.Join(doc.Warnings, ""), "cut short") {
		t.Errorf("a message with no end gave the warnings %q", doc.Warnings)
	}
}

func TestMSG(t *testing.T) {
	documenttest.Reads(t, document.NewReader(nil, MSG, web.HTML, plain.Text), "a.msg", string(compoundMessage()),
		"# Hi\n\nCc: Café\n\nHello\n\n## Attachment: a.txt\n\nNoted\n\n## Attachment: unnamed\n\nForwarded")
}
