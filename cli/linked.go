package cli

import (
	// The command has every dictionary and every embedded model.
	_ "github.com/sentizoo/sentizoo/tokenize/chinese"
	_ "github.com/sentizoo/sentizoo/tokenize/japanese"
	_ "github.com/sentizoo/sentizoo/zoo/entries/generalen"
	_ "github.com/sentizoo/sentizoo/zoo/entries/reviewsen"
	_ "github.com/sentizoo/sentizoo/zoo/entries/reviewsenfast"
	_ "github.com/sentizoo/sentizoo/zoo/entries/reviewsja"
	_ "github.com/sentizoo/sentizoo/zoo/entries/reviewszh"
)
