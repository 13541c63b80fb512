package safetensors

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func normal(dims ...int) Tensor {
	n, _ := countValues(dims)
	random := rand.New(rand.NewPCG(1, uint64(n)))
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return Tensor{Dims: dims, Values: values}
}

func written(t testing.TB, tensors map[string]Tensor, p Precision) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := Write(&file, tensors, p, map[string]string{"format": "test"}); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func readBytes(file []byte) (map[string]Tensor, map[string]string, error) {
	return Read(bytes.NewReader(file), int64(len(file)))
}

// fileOf joins a header and data that Write would not produce.
func fileOf(header string, data ...byte) []byte {
	return slices.Concat(le.AppendUint64(nil, uint64(len(header))), []byte(header), data)
}

func TestRoundTrip(t *testing.T) {
	tensors := map[string]Tensor{
		"large": normal(333, 211), "small": normal(smallTensor - 1), "scalar": normal(), "empty": normal(0, 3),
		"zeros": {Dims: []int{smallTensor}, Values: make([]float32, smallTensor)},
	}
	// Half a step of each precision, for magnitudes under 5.
	for p, tolerance := range map[Precision]float64{Float32: 0, Float16: 1.0 / 512, Int8: 5.0 / 254} {
		file := written(t, tensors, p)
		if !bytes.Equal(file, written(t, tensors, p)) {
			t.Errorf("%s: two writes differ", p)
		}
		got, metadata, err := readBytes(file)
		if err != nil || len(got) != len(tensors) || metadata["format"] != "test" {
			t.Fatalf("%s: %d tensors, metadata %v, error %v", p, len(got), metadata, err)
		}
		for name, want := range tensors {
			if !slices.Equal(got[name].Dims, want.Dims) {
				t.Fatalf("%s: %s has shape %v", p, name, got[name].Dims)
			}
			for i, v := range want.Values {
				if diff := math.Abs(float64(got[name].Values[i] - v)); diff > tolerance || diff != 0 && name != "large" {
					t.Fatalf("%s: %s[%d] = %v, want %v", p, name, i, got[name].Values[i], v)
				}
			}
		}
	}
}

func TestFloat16RoundsToNearest(t *testing.T) {
	tensor := normal(smallTensor)
	copy(tensor.Values, []float32{1.0009, 1.0004, -1.9999, 3e-6, maxFloat16})
	got, _, err := readBytes(written(t, map[string]Tensor{"a": tensor}, Float16))
	if err != nil {
		t.Fatal(err)
	}
	if want := []float32{1 + 0x1p-10, 1, -2, 50 * 0x1p-24, maxFloat16}; !slices.Equal(got["a"].Values[:5], want) {
		t.Errorf("got %v, want %v", got["a"].Values[:5], want)
	}
}

func TestReadConverts(t *testing.T) {
	for d, data := range map[string][]byte{
		`"BF16","data_offsets":[0,2]`: {0x40, 0xc0},
		`"F16","data_offsets":[0,2]`:  {0x00, 0xc2},
		`"F64","data_offsets":[0,8]`:  le.AppendUint64(nil, math.Float64bits(-3)),
		`"I64","data_offsets":[0,8]`:  le.AppendUint64(nil, math.MaxUint64-2),
	} {
		got, _, err := readBytes(fileOf(`{"a":{"shape":[1],"dtype":`+d+`}}`, data...))
		if err != nil || !reflect.DeepEqual(got["a"], Tensor{[]int{1}, []float32{-3}}) {
			t.Errorf("%s: got %v, %v", d, got, err)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	good := written(t, map[string]Tensor{"a": normal(8)}, Float32)
	for cause, file := range map[string][]byte{
		"it has 3 bytes":     good[:3],
		"header alone needs": good[:20],
		`"a" lacks 1 bytes`:  good[:len(good)-1],
		"stray bytes":        append(slices.Clone(good), 0),
		"not a safetensors":  []byte("version https://git-lfs"),
		"damaged header":     fileOf(`{"a":`),
		"impossible shape":   fileOf(`{"a":{"dtype":"F32","shape":[2000000000,2000000000,4],"data_offsets":[0,0]}}`),
		"cut off":            fileOf(`{"a":{"dtype":"F32","shape":[100000,100000],"data_offsets":[0,40000000000]}}`),
		"lies at bytes":      fileOf(`{"a":{"dtype":"F16","shape":[1],"data_offsets":[1,3]}}`, 0, 0, 0),
		"unsupported type":   fileOf(`{"a":{"dtype":"BOOL","shape":[1],"data_offsets":[0,1]}}`, 0),
		"a:scales":           fileOf(`{"a":{"dtype":"I8","shape":[1],"data_offsets":[0,1]}}`, 0),
	} {
		if _, _, err := readBytes(file); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	if _, _, err := Read(bytes.NewReader(good[:len(good)-4]), int64(len(good))); err == nil {
		t.Error("a reader shorter than its stated size was accepted")
	}
}

func TestWriteRefuses(t *testing.T) {
	infinite := normal(smallTensor)
	infinite.Values[7] = float32(math.Inf(-1))
	for _, c := range []struct {
		cause, name string
		tensor      Tensor
		precision   Precision
	}{
		{"unknown precision", "a", normal(1), "int4"},
		{"does not fit", "a", Tensor{Dims: []int{2}}, Float32},
		{"reserved", "a:scales", normal(1), Float32},
		{"int8 cannot hold", "a", infinite, Int8},
		{"float16 cannot hold", "a", infinite, Float16},
	} {
		var file bytes.Buffer
		err := Write(&file, map[string]Tensor{c.name: c.tensor}, c.precision, nil)
		if err == nil || !strings.Contains(err.Error(), c.cause) || file.Len() > 0 {
			t.Errorf("got %v after %d bytes, want %q", err, file.Len(), c.cause)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(written(f, map[string]Tensor{"a": normal(2, 3), "b": normal()}, Float32))
	f.Add(fileOf(`{"a:scales":{"dtype":"F16","shape":[1],"data_offsets":[0,2]},"a":{"dtype":"I8","shape":[2],"data_offsets":[2,4]}}`, 0, 60, 1, 2))
	f.Fuzz(func(t *testing.T, file []byte) {
		tensors, _, _ := readBytes(file)
		for name, tensor := range tensors {
			if n, err := countValues(tensor.Dims); err != nil || n != len(tensor.Values) || n > len(file) {
				t.Errorf("%q has shape %v and %d values", name, tensor.Dims, len(tensor.Values))
			}
		}
	})
}

func BenchmarkReadInt8(b *testing.B) {
	file := written(b, map[string]Tensor{"a": normal(8 << 20)}, Int8)
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		if _, _, err := readBytes(file); err != nil {
			b.Fatal(err)
		}
	}
}
