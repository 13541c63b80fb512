package datasets

import (
	"maps"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const (
	train      = "train"
	dev        = "dev"
	test       = "test"
	unlabelled = "unlabelled"

	noTerms = "none stated; assume research use only"
)

func englishSets() []Set {
	stsa := separated(" ", labelField, textField)
	return []Set{
		fduMTL(),
		blitzerAmazon(),
		{
			Name: "mr", Language: "English", Summary: "10,662 snippets of film reviews",
			Credit: `Pang and Lee, "Seeing stars", ACL 2005`,
			Terms:  "citation requested; no licence stated",
			parts: []part{
				{file: "rt-polarity.neg", encoding: charmap.Windows1252, parse: linesOf(negative)},
				{file: "rt-polarity.pos", encoding: charmap.Windows1252, parse: linesOf(positive)},
			},
		},
		{
			Name: "cr", Language: "English", Summary: "3,775 sentences from reviews of electronics",
			Credit: `Hu and Liu, "Mining and Summarizing Customer Reviews", KDD 2004`,
			Terms:  noTerms,
			parts:  []part{{file: "custrev.neg", parse: linesOf(negative)}, {file: "custrev.pos", parse: linesOf(positive)}},
		},
		{
			Name: "sst2", Language: "English", Summary: "9,613 whole sentences from film reviews",
			Credit: `Socher et al., "Recursive Deep Models for Semantic Compositionality Over a Sentiment Treebank", EMNLP 2013`,
			Terms:  noTerms,
			Splits: []string{train, dev, test},
			parts: []part{
				{file: "stsa.binary.train", split: train, parse: stsa},
				{file: "stsa.binary.dev", split: dev, parse: stsa},
				{file: "stsa.binary.test", split: test, parse: stsa},
			},
		},
		{
			Name: "amazon-fine-foods", Language: "English", Summary: "the first 7,567 of 568,454 food reviews, with 1 to 5 stars",
			Credit: `McAuley and Leskovec, "From amateurs to connoisseurs", WWW 2013`,
			Terms:  "none stated by the source; the Kaggle release is reported to be CC0",
			parts:  []part{{file: "Reviews.csv", parse: csvTable("Text", "Score", "", nil)}},
		},
	}
}

func fduMTL() Set {
	s := Set{
		Name: "fdu-mtl", Language: "English", Summary: "31,780 product and film reviews, and 30,475 without labels",
		Credit: `Liu, Qiu and Huang, "Adversarial Multi-task Learning for Text Classification", ACL 2017; ` +
			"texts from Blitzer et al. 2007, Maas et al. 2011, and Pang and Lee 2005",
		Terms: noTerms,
		Domains: []string{
			"apparel", "baby", "books", "camera_photo", "dvd", "electronics", "health_personal_care", "imdb",
			"kitchen_housewares", "magazines", "MR", "music", "software", "sports_outdoors", "toys_games", "video",
		},
		Splits: []string{train, test, unlabelled},
	}
	// One line of dvd has broken characters, which the UTF-8 decoder turns into U+FFFD.
	encodings := map[string]encoding.Encoding{"MR": charmap.Windows1252, "dvd": unicode.UTF8}
	labelled := separated("\t", labelField, textField)
	for _, d := range s.Domains {
		s.parts = append(s.parts,
			part{file: d + ".task.train", split: train, domain: d, encoding: encodings[d], parse: labelled},
			part{file: d + ".task.test", split: test, domain: d, encoding: encodings[d], parse: labelled},
			part{file: d + ".task.unlabel", split: unlabelled, domain: d, encoding: encodings[d], parse: linesOf("")},
		)
	}
	return s
}

func blitzerAmazon() Set {
	s := Set{
		Name: "blitzer-amazon", Language: "English", Summary: "8,000 product reviews as written, with their titles",
		Credit: `Blitzer, Dredze and Pereira, "Biographies, Bollywood, Boom-boxes and Blenders", ACL 2007; ` +
			"this copy by Ziser and Reichart, NAACL 2018",
		Terms:   noTerms,
		Domains: []string{"books", "dvd", "electronics", "kitchen"},
	}
	for _, domain := range s.Domains {
		for _, label := range []string{negative, positive} {
			s.parts = append(s.parts, part{file: domain + "/" + label + ".parsed", domain: domain, parse: xmlReviews(label)})
		}
	}
	return s
}

func aspectSets() []Set {
	return []Set{
		yelpAspect(),
		{
			Name: "semeval14", Language: "English", Summary: "7,694 aspect terms in review sentences, three classes",
			Credit:  `Pontiki et al., "SemEval-2014 Task 4: Aspect Based Sentiment Analysis"`,
			Terms:   noTerms,
			Domains: []string{"laptops", "restaurants"},
			Splits:  []string{train, test},
			parts: []part{
				{file: "Laptops_Train.xml.seg", split: train, domain: "laptops", parse: targetRecords},
				{file: "Laptops_Test_Gold.xml.seg", split: test, domain: "laptops", parse: targetRecords},
				{file: "Restaurants_Train.xml.seg", split: train, domain: "restaurants", parse: targetRecords},
				{file: "Restaurants_Test_Gold.xml.seg", split: test, domain: "restaurants", parse: targetRecords},
			},
		},
		{
			Name: "twitter-acl14", Language: "English", Summary: "6,940 tweets about a named target, three classes",
			Credit: "Dong, Wei, Tan, Tang, Zhou and Xu, " +
				`"Adaptive Recursive Neural Network for Target-dependent Twitter Sentiment Classification", ACL 2014`,
			Terms:  "citation given; no licence stated",
			Splits: []string{train, test},
			parts: []part{
				{file: "train.raw", split: train, parse: targetRecords},
				{file: "test.raw", split: test, parse: targetRecords},
			},
		},
	}
}

func yelpAspect() Set {
	s := Set{
		Name: "yelp-aspect", Language: "English", Summary: "34,485 aspect categories in review sentences, three classes",
		Credit: "Li, Wei, Zhang, Zhang, Li and Yang, " +
			`"Exploiting Coarse-to-Fine Task Transfer for Aspect-level Sentiment Classification", AAAI 2019`,
		Terms:   "the repository is MIT; the texts are Yelp reviews",
		Domains: []string{"beautyspa", "hotel", "restaurant"},
		Splits:  []string{test},
	}
	parse := separated("\t", ignoredField, textField, aspectField, signField)
	for _, domain := range s.Domains {
		s.parts = append(s.parts, part{file: domain + "/test.txt", split: test, domain: domain, parse: parse})
	}
	return s
}

func chineseSets() []Set {
	categories := map[string]string{
		"书籍": "book", "衣服": "clothes", "计算机": "computer", "蒙牛": "dairy", "水果": "fruit",
		"酒店": "hotel", "手机": "phone", "洗发水": "shampoo", "平板": "tablet", "热水器": "water_heater",
	}
	reviews := csvTable("review", "label", "", binaryLabels)
	posts := separated(",", ignoredField, labelField, textField)
	return []Set{
		{
			Name: "online-shopping-10-cats", Language: "Chinese", Summary: "62,774 reviews from online shops",
			Credit:  "compiled by ChineseNlpCorpus, in part from Tan Songbo's ChnSentiCorp",
			Terms:   noTerms,
			Domains: slices.Sorted(maps.Values(categories)),
			parts: []part{{
				file:  "online_shopping_10_cats.csv",
				parse: renameDomains(csvTable("review", "label", "cat", binaryLabels), categories),
			}},
		},
		{
			Name: "chnsenticorp-hotel", Language: "Chinese", Summary: "7,766 hotel reviews",
			Credit: "Tan Songbo, ChnSentiCorp; merged by ChineseNlpCorpus",
			Terms:  noTerms,
			parts:  []part{{file: "ChnSentiCorp_htl_all.csv", parse: reviews}},
		},
		{
			Name: "weibo-senti-100k-sample", Language: "Chinese", Summary: "2,400 posts, whose emoticons give their labels away",
			Credit: "ChineseNlpCorpus, weibo_senti_100k (authors unknown)",
			Terms:  noTerms,
			parts:  []part{{file: "weibo_senti_100k.csv", parse: reviews}},
		},
		{
			Name: "weibo2018", Language: "Chinese", Summary: "10,500 posts",
			Credit: "dengxiuqi, weibo2018",
			Terms:  noTerms,
			Splits: []string{train, test},
			parts:  []part{{file: "train.txt", split: train, parse: posts}, {file: "test.txt", split: test, parse: posts}},
		},
	}
}

func japaneseSets() []Set {
	sentences := separated("\t", textField, labelField)
	reviews := csvTable("text", "label", "", nil)
	return []Set{
		{
			Name: "ja-chabsa", Language: "Japanese",
			Summary: "annual reports: 2,813 sentences in two classes, or 7,723 aspects in three",
			Credit:  "chakki, chABSA-dataset; two-class version from sinjorjob/chABSA-dataset",
			Terms:   "CC BY 4.0",
			Splits:  []string{train, test, "aspects"},
			parts: []part{
				{file: "train.tsv", split: train, parse: sentences},
				{file: "test.tsv", split: test, parse: sentences},
				{file: "chABSA/e*_ann.json", split: "aspects", parse: chABSAOpinions},
			},
		},
		{
			Name: "ja-amazon", Language: "Japanese", Summary: "6,000 product reviews, three classes",
			Credit: `Keung et al., "The Multilingual Amazon Reviews Corpus", EMNLP 2020; three-class version by tyqiangz`,
			Terms:  "the repository is Apache-2.0; check Amazon's own terms for the corpus",
			Splits: []string{dev, test},
			parts:  []part{{file: "valid.csv", split: dev, parse: reviews}, {file: "test.csv", split: test, parse: reviews}},
		},
		{
			Name: "ja-knbc", Language: "Japanese", Summary: "680 blog sentences",
			Credit:  "Kyoto University and NTT Blog Corpus (KNBC); two-class extract from lis-kp/bert_sentiment_japanese",
			Terms:   noTerms,
			Domains: []string{"gourmet", "keitai", "kyoto", "sports"},
			parts:   []part{{file: "all.tsv", parse: separated("\t", domainField, textField, labelField)}},
		},
	}
}
