package data

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// readParquet reads a Parquet file page by page.
func readParquet(f *io.SectionReader) records {
	return guarded("Parquet file", func(yield func(record, error) bool) error {
		file, err := parquet.OpenFile(f, f.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		if err != nil {
			return err
		}
		reader := parquet.NewReader(file)
		defer func() { _ = reader.Close() }()
		batch := make([]parquet.Row, 64)
		for number := 0; ; {
			n, readErr := reader.ReadRows(batch)
			for _, row := range batch[:n] {
				number++
				fields, err := parquetFields(file.Schema(), row)
				if !yield(record{fields: fields, line: number}, err) || err != nil {
					return nil
				}
			}
			if errors.Is(readErr, io.EOF) {
				return nil
			}
			if readErr != nil {
				return readErr
			}
		}
	})
}

// parquetFields converts a row to one field for each top-level column.
func parquetFields(schema *parquet.Schema, row parquet.Row) ([]Field, error) {
	size := 0
	for _, v := range row {
		if v.Kind() == parquet.ByteArray {
			size += len(v.ByteArray())
		}
	}
	if size > MaxRowSize {
		return nil, ErrRowTooLong
	}
	var nested map[string]any // the whole row, built only for lists and structs
	fields := make([]Field, 0, len(schema.Fields()))
	for _, column := range schema.Fields() {
		var value any
		if column.Leaf() && !column.Repeated() {
			leaf, _ := schema.Lookup(column.Name())
			i := leaf.ColumnIndex
			for row[i].Column() != leaf.ColumnIndex { // Lists before it take several values.
				i++
			}
			value = parquetValue(column.Type(), row[i])
		} else {
			if nested == nil {
				nested = map[string]any{}
				if err := schema.Reconstruct(&nested, row); err != nil {
					return nil, err
				}
			}
			value = nested[column.Name()]
		}
		if text, ok := value.(string); ok && !utf8.ValidString(text) {
			return nil, fmt.Errorf("column %q is not valid UTF-8", column.Name())
		}
		encoded, err := json.Marshal(value, json.Deterministic(true))
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", column.Name(), err)
		}
		fields = append(fields, typedField(column.Name(), encoded))
	}
	return fields, nil
}

// parquetValue returns the Go value whose JSON is the usual spelling of v.
func parquetValue(t parquet.Type, v parquet.Value) any {
	if v.IsNull() {
		return nil
	}
	if logical := t.LogicalType(); logical != nil {
		switch l := logical.Value.(type) {
		case *format.StringType:
			return string(v.ByteArray())
		case *format.DateType:
			return time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Int32())).Format(time.DateOnly)
		case *format.TimestampType:
			return parquetTimestamp(l, v.Int64())
		case *format.DecimalType:
			return parquetDecimal(l, v)
		case *format.IntType:
			if !l.IsSigned && v.Kind() == parquet.Int32 {
				return v.Uint32()
			} else if !l.IsSigned {
				return v.Uint64()
			}
		}
	}
	switch v.Kind() {
	case parquet.Boolean:
		return v.Boolean()
	case parquet.Int32:
		return v.Int32()
	case parquet.Int64:
		return v.Int64()
	case parquet.Float:
		return finite(v.Float())
	case parquet.Double:
		return finite(v.Double())
	}
	if b := v.Bytes(); !utf8.Valid(b) {
		return b // as base64
	}
	return string(v.Bytes())
}

// finite returns nil for the numbers that JSON lacks. pandas writes NaN for a missing value.
func finite[F float32 | float64](f F) any {
	if math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) {
		return nil
	}
	return f
}

func parquetTimestamp(t *format.TimestampType, ticks int64) string {
	moment := time.Unix(0, ticks)
	switch t.Unit.Value.(type) {
	case *format.MilliSeconds:
		moment = time.UnixMilli(ticks)
	case *format.MicroSeconds:
		moment = time.UnixMicro(ticks)
	}
	if t.IsAdjustedToUTC {
		return moment.UTC().Format(time.RFC3339Nano)
	}
	return moment.UTC().Format("2006-01-02T15:04:05.999999999")
}

// parquetDecimal returns a decimal with all its digits.
func parquetDecimal(t *format.DecimalType, v parquet.Value) jsontext.Value {
	unscaled := new(big.Int)
	switch v.Kind() {
	case parquet.Int32:
		unscaled.SetInt64(int64(v.Int32()))
	case parquet.Int64:
		unscaled.SetInt64(v.Int64())
	default: // big-endian two's complement
		b := v.ByteArray()
		if unscaled.SetBytes(b); len(b) > 0 && b[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(t.Scale)), nil)
	return jsontext.Value(new(big.Rat).SetFrac(unscaled, scale).FloatString(int(t.Scale)))
}
