//go:build cgo

package runtime

import "testing"

func TestUsersXLAFlagsWin(t *testing.T) {
	const users = "--xla_gpu_autotune_level=4"
	want := users + " --xla_gpu_enable_triton_gemm=false"
	if got := withDefaults(users, xlaFlags[CUDA]); got != want {
		t.Errorf("flags are %q, want %q", got, want)
	}
}
