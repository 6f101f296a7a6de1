package answer

import (
	"context"
	"strconv"

	"beadle/internal/contracts/guardrail"
	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/work/attachment"
)

// Quoter returns what a model is shown of an attached text. It may do a step at s.
type Quoter func(ctx context.Context, s run.Scope, file attachment.Text) (string, error)

// Whole is the [Quoter] that shows all of it.
func Whole(_ context.Context, _ run.Scope, file attachment.Text) (string, error) {
	return model.Data(file.Name, file.Text), nil
}

// Hear makes the user's message of an input and, if its job has them, the run's files. It passes the
// guardrails as steps below s, where a model judges it along with what is beside it. If one blocks it,
// the verdict says so.
func (v *Voice) Hear(
	ctx context.Context, s run.Scope, input, beside string, quote Quoter,
) (m model.Message, verdict guardrail.Verdict, err error) {
	guards := v.Guards.At(guardrail.Input)
	if verdict, err = guards.Screen(ctx, s, input); err != nil || verdict.Blocked != "" {
		return m, verdict, err
	}
	m = model.Message{Role: model.User, Text: verdict.Text}
	var files []attachment.Text
	if v.files {
		if err = attachment.Mark(ctx, s.At("files")); err == nil {
			m.Images, files, err = v.options.Attachments.Take(ctx, s.At("files"))
		}
	}
	for i := 0; err == nil && i < len(files); i++ {
		at := s.At("file-" + strconv.Itoa(i+1))
		if verdict, err = guards.Screen(ctx, at, files[i].Text); err != nil || verdict.Blocked != "" {
			return m, verdict, err
		}
		var quoted string
		quoted, err = quote(ctx, at, attachment.Text{Name: guards.Mask(files[i].Name), Text: verdict.Text})
		m.Text = Paragraphs(m.Text, quoted)
	}
	if err == nil {
		verdict, err = guards.Judge(ctx, s, Paragraphs(m.Text, beside), v.Model())
	}
	return m, verdict, err
}
