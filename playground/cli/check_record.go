package cli

// Holds the result that an embed carries in its markup to what the engine gives.

import (
	"context"
	"errors"

	"github.com/aymanbagabas/go-udiff"

	"github.com/optplay/optplay/playground/cli/internal/embeds"
	"github.com/optplay/optplay/playground/engine"
	"github.com/optplay/optplay/playground/lesson"
)

// checkRecord gives the page, in which -update has made the record of the example with an index true.
func (k *checker) checkRecord(path, page string, index int, example embeds.Example) (string, error) {
	record := example.Record
	if record.IsExposed {
		return page, errors.New("without scripts, its record gives away what `reveal` hides\n" +
			"  try: put the last block in a <details> that is not open")
	}
	text, err := k.trueRecord(example)
	seal := engine.Seal(example.Passes, record.Step, record.View, example.IR)
	switch {
	case err != nil || (record.Text == text && record.Seal == seal):
		return page, err
	case k.update:
		edited, err := embeds.Rerecord(page, finderFor(path), index, seal, text)
		if err != nil {
			return page, err
		}
		return edited, nil
	case record.Seal != seal:
		return page, errors.New("this example is new or was edited, so the result in its markup is not shown\n" + adviceToUpdate)
	}
	diff := udiff.Unified("recorded", "now", record.Text+"\n", text+"\n")
	return page, errors.New("the result in its markup is not what it gives\n" + diff + adviceToUpdate)
}

func (k *checker) trueRecord(example embeds.Example) (string, error) {
	ctx := context.Background()
	result, err := k.resultOf(ctx, example)
	if err != nil {
		return "", err
	}
	selected, _ := lesson.ReadSelection(example.Record.Step)
	step, _ := lesson.Find(result.Steps, selected) // an embed starts on the whole pipeline if there is no such step
	text, err := result.Record(ctx, step, example.Record.View, engine.Options{})
	if err == nil && text == "" {
		err = errors.New("only IR or a diff can be recorded, of a run that neither warns nor prints\n" +
			"  try: remove `recorded` and the last block")
	}
	return text, err
}
