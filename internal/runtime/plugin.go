package runtime

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"
)

// Plugin returns the path of the PJRT plugin that a backend would load.
func Plugin(name string) (string, error) {
	if !hasXLA {
		return "", errors.New("this program was built without cgo, so it has only the go backend")
	}
	if name == CUDA && !hasGPU() {
		return "", errors.New("no NVIDIA GPU was found")
	}
	variable := "SENTIZOO_" + strings.ToUpper(name) + "_PLUGIN"
	if path := os.Getenv(variable); path != "" {
		if _, err := os.Stat(path); err != nil {
			return "", fmt.Errorf("%s: %w", variable, err)
		}
		return filepath.Abs(path)
	}
	for _, dir := range pluginDirs() {
		for _, folder := range []string{dir, filepath.Join(dir, "nvidia")} {
			entries, _ := os.ReadDir(folder) // most of these folders do not exist
			for _, entry := range slices.Backward(entries) {
				if strings.HasPrefix(entry.Name(), "pjrt_c_api_"+name) && IsLibrary(entry.Name()) {
					return filepath.Abs(filepath.Join(folder, entry.Name()))
				}
			}
		}
	}
	return "", fmt.Errorf("no PJRT plugin is installed; run `sentizoo setup %s`, or set %s to its path", name, variable)
}

// IsLibrary reports whether a file has the extension of a shared library.
func IsLibrary(file string) bool {
	return slices.Contains([]string{".so", ".dylib", ".dll"}, filepath.Ext(file))
}

// pluginDirs lists the folders that are searched. PJRT_PLUGIN_LIBRARY_PATH replaces them all.
func pluginDirs() []string {
	if list, set := os.LookupEnv("PJRT_PLUGIN_LIBRARY_PATH"); set {
		return filepath.SplitList(list)
	}
	var dirs []string
	if program, err := os.Executable(); err == nil {
		dirs = append(dirs, filepath.Dir(program))
	}
	if dir, err := InstallDir(); err == nil {
		dirs = append(dirs, dir)
	}
	return append(dirs, "/usr/local/lib/go-xla")
}

// InstallDir is the user's folder of PJRT plugins, which all GoMLX programs share.
func InstallDir() (string, error) {
	home, err := os.UserHomeDir()
	lib := map[string]string{"darwin": "Library/Application Support", "windows": "AppData/Local"}[goruntime.GOOS]
	if lib == "" {
		lib = ".local/lib"
	}
	return filepath.Join(home, lib, "go-xla"), err
}

func hasGPU() bool {
	return slices.ContainsFunc([]string{"/dev/nvidiactl", "/dev/dxg"}, func(device string) bool {
		_, err := os.Stat(device)
		return err == nil
	})
}
