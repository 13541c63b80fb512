package zoo

import (
	// The built-in plugins register themselves.
	_ "github.com/sentizoo/sentizoo/backbones"
	_ "github.com/sentizoo/sentizoo/backbones/transformer"
	_ "github.com/sentizoo/sentizoo/heads"
	_ "github.com/sentizoo/sentizoo/internal/optimizers"
	_ "github.com/sentizoo/sentizoo/tokenize"
)
