// Command drive measures a model's throughput through the library or over HTTP, and prints it as JSON.
//
//	drive -model reviews-en texts.txt
//	drive -url http://127.0.0.1:8080 -clients 64 -for 1m texts.txt
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sentizoo/sentizoo/zoo"
)

var (
	model    = flag.String("model", "", "the folder of a model to load")
	url      = flag.String("url", "", "a server to ask instead, or several with commas between, which the clients share out")
	clients  = flag.Int("clients", 1, "callers at a time")
	batch    = flag.Int("batch", 1000, "texts in a call")
	duration = flag.Duration("for", 3*time.Second, "how long to go on, after one call to warm up")
)

func main() {
	flag.Parse()
	content, err := os.ReadFile(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	batches := slices.Collect(slices.Chunk(strings.Split(strings.TrimSuffix(string(content), "\n"), "\n"), *batch))
	call := overHTTP(batches)
	if *url == "" {
		call = inProcess(batches)
	}
	if err := call(0, 0); err != nil {
		log.Fatal(err)
	}
	var (
		calls, texts, failures atomic.Int64
		group                  sync.WaitGroup
	)
	start := time.Now()
	for client := range *clients {
		group.Go(func() {
			for time.Since(start) < *duration {
				if i := int(calls.Add(1)) % len(batches); call(client, i) == nil {
					texts.Add(int64(len(batches[i])))
				} else {
					failures.Add(1)
				}
			}
		})
	}
	group.Wait()
	fmt.Printf(`{"texts_per_second": %.1f, "calls": %d, "failures": %d}`+"\n", float64(texts.Load())/time.Since(start).Seconds(), calls.Load(), failures.Load())
}

func inProcess(batches [][]string) func(client, batch int) error {
	m, err := zoo.Load(context.Background(), *model)
	if err != nil {
		log.Fatal(err)
	}
	return func(_, i int) error {
		_, err := m.Predict(context.Background(), batches[i])
		return err
	}
}

func overHTTP(batches [][]string) func(client, batch int) error {
	client, bodies := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: *clients}}, make([][]byte, len(batches))
	for i, texts := range batches {
		bodies[i], _ = json.Marshal(map[string]any{"texts": texts}) // strings do not fail
	}
	urls := strings.Split(*url, ",")
	return func(caller, i int) error {
		response, err := client.Post(urls[caller%len(urls)]+"/v1/predict", "application/json", bytes.NewReader(bodies[i]))
		if err != nil {
			return err
		}
		defer func() { _ = response.Body.Close() }()
		if _, err := io.Copy(io.Discard, response.Body); err != nil || response.StatusCode == http.StatusOK {
			return err
		}
		return fmt.Errorf("the server answers %s", response.Status)
	}
}
