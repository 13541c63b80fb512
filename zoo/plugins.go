package zoo

// The built-in plugins.
import (
	_ "github.com/sentizoo/sentizoo/backbones"
	_ "github.com/sentizoo/sentizoo/backbones/transformer"
	_ "github.com/sentizoo/sentizoo/heads"
	_ "github.com/sentizoo/sentizoo/internal/optimizers"
	_ "github.com/sentizoo/sentizoo/tokenize"
)
