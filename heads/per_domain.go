package heads

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// PerDomain is a copy of a classifier's last layer for each domain. It keeps each copy as a
// difference from the original, which starts at zero.
type PerDomain struct {
	Base    registry.Ref `doc:"The classifier that is copied. This layer reads its features, such as label.features."`
	Domain  registry.Ref `doc:"The classifier of domains."`
	Classes []string     `doc:"The classes, in order. Training takes them from the data." learned:""`
}

func init() {
	registry.Register(registry.Heads, "per_domain_classifier", "A classifier's last layer, fine-tuned for each domain.",
		func() registry.Layer { return &PerDomain{Base: "label", Domain: "domain"} })
}

// Forms reads and gives one vector per text.
func (d *PerDomain) Forms() (reads, gives registry.Form) { return registry.Pooled, registry.Pooled }

// Classifiers names the classifiers that it reads.
func (d *PerDomain) Classifiers() []registry.Ref { return []registry.Ref{d.Base, d.Domain} }

// Labels returns the column and the classes.
func (d *PerDomain) Labels() (column string, classes []string) { return "label", d.Classes }

// SetClasses sets them.
func (d *PerDomain) SetClasses(_ registry.Host, classes []string) { d.Classes = classes }

// Forward returns the logits of each text's own domain.
func (d *PerDomain) Forward(p registry.Pass, x registry.Value) registry.Value {
	features, guess := x.Pooled(), p.Get(d.Domain).Pooled()
	domains, classes := guess.Shape().Dim(1), len(d.Classes)
	all := nn.Linear(features,
		p.Weight("weight", registry.Fill(0), features.Shape().Dim(1), domains*classes),
		p.Weight("bias", registry.Fill(0), domains*classes))
	own := InsertAxes(nn.Indicator(domainsOf(p, d.Domain, guess), domains), -1) // [texts, domains, 1]
	return registry.Vector(Add(p.Get(d.Base).Pooled(), ReduceSum(Mul(Reshape(all, -1, domains, classes), own), 1)))
}
