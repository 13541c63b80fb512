package data

import (
	"fmt"
	"io"
	"iter"

	"github.com/xuri/excelize/v2"
)

// readWorkbook reads the worksheet that holds the texts, with cells as Excel shows them.
func readWorkbook(f *io.SectionReader, o *Options) records {
	return guarded("Excel workbook (.xlsx)", func(yield func(record, error) bool) error {
		book, err := excelize.OpenReader(f)
		if err != nil {
			return err
		}
		defer func() { _ = book.Close() }()
		sheet, t, err := chooseSheet(book, *o)
		if err != nil {
			yield(record{}, err)
			return nil
		}
		t.ragged = true
		t.noteColumns(o)
		t.records(sheetRows(book, sheet))(yield)
		return nil
	})
}

// chooseSheet returns the only visible sheet with a text column, or else the first with any rows.
func chooseSheet(book *excelize.File, o Options) (string, table, error) {
	var (
		chosen   = book.GetSheetName(0)
		layout   table
		withText []string
	)
	for _, sheet := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(sheet); !visible {
			continue
		}
		t := findTable(collect(sheetRows(book, sheet)), o)
		probe := binder{Options: o, names: t.names}
		t.noteColumns(&probe.Options)
		if _, err := probe.findText(); err == nil {
			withText = append(withText, sheet)
			chosen, layout = sheet, t
		} else if layout.names == nil && t.names != nil {
			chosen, layout = sheet, t
		}
	}
	if len(withText) > 1 {
		return "", table{}, fmt.Errorf("several sheets hold texts (%q): hide the others, or save the one you want by itself", withText)
	}
	return chosen, layout, nil
}

// sheetRows yields the rows of a sheet that are not blank.
func sheetRows(book *excelize.File, sheet string) iter.Seq2[gridRow, error] {
	return func(yield func(gridRow, error) bool) {
		rows, err := book.Rows(sheet)
		if err != nil {
			yield(gridRow{}, err)
			return
		}
		defer func() { _ = rows.Close() }()
		for number := 1; rows.Next(); number++ {
			cells, err := rows.Columns()
			if err == nil && len(trimCells(cells)) == 0 {
				continue
			}
			if !yield(gridRow{cells, number}, err) || err != nil {
				return
			}
		}
		if err := rows.Error(); err != nil {
			yield(gridRow{}, err)
		}
	}
}
