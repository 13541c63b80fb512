// Command sentizoo trains, evaluates and runs sentiment classifiers.
package main

import "github.com/sentizoo/sentizoo/cli"

func main() { cli.Main() }
