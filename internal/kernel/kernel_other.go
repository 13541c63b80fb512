//go:build !amd64

package kernel

var supported []instructionSet
