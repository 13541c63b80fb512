// Package nohome stops go-xla from printing an error as a program starts with no HOME.
//
// go-xla looks for the home folder only if it is given no search path, so this package gives it one.
// It must import nothing but os: Go then initialises it before go-xla.
package nohome

import "os"

const searchPath = "PJRT_PLUGIN_LIBRARY_PATH"

var changed bool

func init() {
	_, err := os.UserHomeDir()
	if _, set := os.LookupEnv(searchPath); err != nil && !set {
		changed = os.Setenv(searchPath, "/usr/local/lib/go-xla") == nil
	}
}

// Restore puts the environment back, once go-xla has read it.
func Restore() {
	if changed {
		_ = os.Unsetenv(searchPath) // a name that could be set can be unset
	}
}
