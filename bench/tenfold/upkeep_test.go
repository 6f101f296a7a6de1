package tenfold

import (
	"fmt"

	"beadle/internal/apptest"
)

var upkeep = []feature{
	{"runs", 10_000, func(s *stage, n int) []way {
		s.db.Fill(s.b, n)
		s.file("settings.yaml", "{kind: settings, name: project, retention: {trace_days: 1, file_days: 1, conversation_days: 1}}")
		return []way{
			s.api("list", "GET /runs", nil, "shipped"), s.shell("list-cli", "beadle runs", "help-"),
			s.api("threads", "GET /threads", nil, "thread-"), s.api("errors", "GET /errors", nil, "items"),
			s.api("search", "GET /runs?q=nowhere", nil, "items"), s.api("users", "GET /end-users", nil, "items"),
			once(s.api("stats", "GET /stats?bucket=day", nil, "total")),
			s.shell("doctor", "beadle doctor || true", "atabase"),
			once(s.shell("backup", "beadle backup all.zip", "")),
			once(s.shell("restore", "BEADLE_DATABASE= beadle restore all.zip --data restored", "")),
			once(s.shell("move", "beadle move --data restored --database '"+apptest.BlankPostgres(s.b).URL+"'", "")),
			once(s.shell("prune", "beadle apply settings.yaml && beadle prune", "")),
		}
	}},
	{"erasure", 300, func(s *stage, n int) []way {
		s.runs(n, func(i int) object {
			return object{"target": support, "input": "order A1", "user": "u", "thread": fmt.Sprint(i / 5)}
		})
		return []way{once(s.shell("cli", "beadle profile erase u", ""))}
	}},
}
