package office

import (
	"strconv"
	"strings"
)

const listDepth = 9

// lists numbers Word's paragraphs as Word does, since a text may refer to "clause 4.2".
type lists map[string]*list

type list struct {
	levels  [listDepth]*node
	counts  *[listDepth]int // how many items each level has had, shared by the lists of one definition
	restart [listDepth]*node
}

func newLists(numbering *node) lists {
	definitions, all := map[string]list{}, lists{}
	for _, definition := range numbering.all("abstractNum") {
		l := list{counts: new([listDepth]int)}
		copy(l.levels[:], definition.all("lvl"))
		definitions[definition.attr("abstractNumId")] = l
	}
	for _, use := range numbering.all("num") {
		if l, ok := definitions[use.at("abstractNumId").attr("val")]; ok {
			for _, override := range use.all("lvlOverride") {
				l.restart[override.number("ilvl")%listDepth] = override.at("startOverride")
			}
			all[use.attr("numId")] = &l
		}
	}
	return all
}

// next returns the marker of a list's next item, with a space after it.
func (all lists) next(id string, depth int) string {
	l := all[id]
	if l == nil {
		return ""
	}
	if start := l.restart[depth]; start != nil {
		l.counts[depth], l.restart[depth] = start.number("val")-l.levels[depth].at("start").number("val"), nil
	}
	l.counts[depth]++
	clear(l.counts[depth+1:])
	marker := l.levels[depth].at("lvlText").attr("val")
	if l.levels[depth].at("numFmt").attr("val") == "bullet" || len(marker) > 100 {
		return "- "
	} else if marker == "" {
		return ""
	}
	for i, level := range l.levels[:depth+1] {
		n := level.at("start").number("val") + max(l.counts[i], 1) - 1
		marker = strings.ReplaceAll(marker, "%"+strconv.Itoa(i+1), numeral(n, level.at("numFmt").attr("val")))
	}
	return marker + " "
}

func numeral(n int, format string) string {
	text := strconv.Itoa(n)
	switch {
	case n < 1 || n > 99:
	case strings.HasSuffix(format, "Letter"):
		text = strings.Repeat(string(rune('a'+(n-1)%26)), (n+25)/26)
	case strings.HasSuffix(format, "Roman"):
		text = strings.Split(",x,xx,xxx,xl,l,lx,lxx,lxxx,xc", ",")[n/10] + strings.Split(",i,ii,iii,iv,v,vi,vii,viii,ix", ",")[n%10]
	}
	if strings.HasPrefix(format, "upper") {
		return strings.ToUpper(text)
	}
	return text
}
