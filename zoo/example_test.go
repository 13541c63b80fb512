package zoo_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sentizoo/sentizoo/zoo"
	_ "github.com/sentizoo/sentizoo/zoo/entries/reviewsen"
)

func ExampleLoad() {
	ctx := context.Background()
	m, err := zoo.Load(ctx, "reviews-en")
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()

	predictions, err := m.Predict(ctx, []string{"Stopped working after a week.", "The best knife I have owned."})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(predictions[0].Label, predictions[1].Label)
	// Output: negative positive
}

func ExampleTrain() {
	ctx := context.Background()
	m, err := zoo.Train(ctx, "ngrams", zoo.TrainOptions{
		Data:   zoo.Files(zoo.ReadOptions{}, "../examples/reviews.csv"),
		Set:    []string{"model.bag.buckets=10000", "stages.fit.learning_rate=0.05"},
		Epochs: 20,
	})
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close() // m.Save would write it to a folder

	predictions, err := m.Predict(ctx, []string{"Useless, and a waste of money."})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(predictions[0].Label)
	// Output: negative
}

func ExampleModel_Evaluate() {
	ctx := context.Background()
	m, err := zoo.Load(ctx, "reviews-en")
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()

	rows := []zoo.Row{{Text: "Excellent, I love it.", Label: "1"}, {Text: "A waste of money.", Label: "0"}}
	report, err := m.Evaluate(ctx, zoo.Rows(rows), "0=negative", "1=positive")
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(report.Rows, report.Accuracy, report.Confusion)
	// Output: 2 1 [[1 0] [0 1]]
}
