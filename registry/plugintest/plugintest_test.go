package plugintest_test

import (
	"slices"
	"testing"

	"github.com/sentizoo/sentizoo/registry"
	"github.com/sentizoo/sentizoo/registry/plugintest"
)

func TestEveryBackboneWithEveryHeadAndLoss(t *testing.T) {
	for _, backbone := range plugintest.Backbones {
		t.Run(backbone.Type, func(t *testing.T) { plugintest.Run(t, backbone) })
	}
}

func TestNoBuiltInIsLeftOut(t *testing.T) {
	listed := slices.Concat(plugintest.Backbones, plugintest.Parts)
	for _, p := range slices.Concat(registry.Implementing[registry.Layer](), registry.Implementing[registry.Loss]()) {
		if !slices.ContainsFunc(listed, func(q plugintest.Plugin) bool { return q.Type == p.Name }) {
			t.Errorf("%s is in neither plugintest.Backbones nor plugintest.Parts", p.Name)
		}
	}
}
