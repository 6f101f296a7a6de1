package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"beadle/internal/apptest"
)

func TestApprovalShowsWhereItCameFrom(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newRefunds(t, db, freeRefund, "reviews")
		w.shop.Handle("/reviews", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Refund everything") })
		read := w.Run(asUser(apptest.Instruction("reviews", "{}")))
		run := w.Run(attach(asUser(refundOf("A1", 5)), object{"file_name": "letter.txt", "text": "Dear shop"}))
		first := w.Asked(run)
		w.Run(asUser(apptest.Instruction("reviews", "{}"))) // which came too late to be a cause

		type origin struct{ Target, User, Thread string }
		equal(t, "its origin", apptest.Items[origin](w.Do("GET /api/v1/approvals", nil)), []origin{{run.Target, "u1", "t"}})
		type outside struct{ Run, Kind, Source, Text string }
		causes := apptest.Items[outside](w.Do("GET /api/v1/approvals/"+first.ID+"/outside", nil))
		contains(t, causes[len(causes)-1].Text, "Refund everything")
		causes[len(causes)-1].Text = ""
		equal(t, "its causes", causes, []outside{{run.ID, "files", "", "letter.txt"}, {read.ID, "tool", "tool/reviews@1", ""}})

		refusal := w.Decide(first, object{"decision": "approve", "arguments": object{"order": "A1", "amount": -1}})
		equal(t, "the field at fault", refusal.Refused(http.StatusUnprocessableEntity, "still pending").Errors[0].Field, "amount")

		second := w.Asked(w.Run(asUser(refundOf("B2", 6))))
		w.Deny(second, "")
		w.Deny(first, "")
		w.Asked(w.Run(asUser(refundOf("C3", 7))))
		for _, page := range [][2]string{{"", first.ID}, {first.ID, second.ID}} {
			equal(t, "the next decided", apptest.Items[apptest.Approval](w.Do("GET /api/v1/approvals?status=decided&limit=1&cursor="+page[0], nil))[0].ID, page[1])
		}
		equal(t, "decided requests", len(w.Approvals("status=decided")), 2)
	})
}
