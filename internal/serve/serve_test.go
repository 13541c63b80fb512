package serve_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/serve"
	"github.com/sentizoo/sentizoo/zoo"
	_ "github.com/sentizoo/sentizoo/zoo/entries/reviewsen"
)

var model = sync.OnceValue(func() *zoo.Model { return check.Must(zoo.Load(context.Background(), "reviews-en")) })

type server struct {
	url  string
	stop func() error
}

func start(t *testing.T, m serve.Model, limits serve.Limits) server {
	l := check.Must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- serve.Serve(ctx, l, "test", m, limits) }()
	s := server{"http://" + l.Addr().String(), sync.OnceValue(func() error {
		cancel()
		return <-ended
	})}
	t.Cleanup(func() { check.OK(t, s.stop()) })
	return s
}

// ask posts a body or, if that is empty, gets. It returns the status, a space and the answer.
func (s server) ask(path, body string) string {
	method := map[bool]string{true: http.MethodGet, false: http.MethodPost}[body == ""]
	request := check.Must(http.NewRequest(method, s.url+path, strings.NewReader(body)))
	request.Close = true
	response := check.Must(http.DefaultClient.Do(request))
	defer func() { _ = response.Body.Close() }()
	return fmt.Sprint(response.StatusCode, " ", string(check.Must(io.ReadAll(response.Body))))
}

// await waits until the metrics hold a line.
func (s server) await(line string) {
	for !strings.Contains(s.ask("/metrics", ""), line+"\n") {
		time.Sleep(time.Millisecond)
	}
}

func TestItAnswersAsTheLibraryDoes(t *testing.T) {
	s := start(t, model(), serve.DefaultLimits)
	want := check.Must(json.Marshal(check.Must(model().Predict(t.Context(), []string{"Awful.", "", "I love it"}))))
	check.Equal(t, "answer", s.ask("/v1/predict", `{"texts": ["Awful.", "", "I love it"]}`), `200 {"predictions":`+string(want)+"}\n")
	check.Holds(t, s.ask("/v1/predict", `{"texts": []}`), `200 {"predictions":[]}`)
	check.Holds(t, s.ask("/v1/explain", `{"text": "Awful."}`), `200 {"label":"negative"`, `{"text":"Awful","start":0`)
	check.Holds(t, s.ask("/healthz", ""), "200 ", `"labels":["negative","positive"]`)
	check.Holds(t, s.ask("/metrics", ""), `sentizoo_requests_total{code="200",endpoint="predict"} 2`, "sentizoo_batch_texts_sum 3")
}

func TestBadRequests(t *testing.T) {
	s := start(t, model(), serve.Limits{Body: 100, Texts: 2, Queue: 4, Grace: time.Second})
	for body, want := range map[string][]string{
		`{"text": "a"`:                    {"400 ", "unexpected EOF"},
		`{"txet": "a"}`:                   {"400 ", "txet"},
		`{"text": 1}`:                     {"400 ", "/text"},
		`{"texts": [null]}`:               {"400 ", "want"},
		`{}`:                              {"400 ", "want"},
		"{\"text\": \"\xff\"}":            {"400 ", "UTF-8"},
		`{"texts": ["a", "b", "c"]}`:      {"413 ", "limit of 2"},
		strings.Repeat(" ", 101):          {"413 ", "limit of 100 bytes"},
		`{"text": "a", "aspect": "size"}`: {"422 ", "without aspects"},
		"":                                {"405 "},
	} {
		check.Holds(t, s.ask("/v1/predict", body), want...)
	}
	check.Holds(t, s.ask("/v1/predict", `{"text": "Fine."}`), "200 ")
}

// gated holds every batch until it is opened.
type gated struct {
	*zoo.Model
	open chan struct{}
}

func (g gated) PredictRows(ctx context.Context, rows []zoo.Row) ([]zoo.Prediction, error) {
	<-g.open
	return g.Model.PredictRows(ctx, rows)
}

func TestUnderLoad(t *testing.T) {
	const queue = 24
	m := gated{model(), make(chan struct{})}
	s := start(t, m, serve.Limits{Body: 100, Texts: 100, Queue: queue, Grace: time.Minute})
	bodies := []string{`{"text": "Awful."}`, `{"text": "Superb."}`, `{"text": "Superb.", "aspect": "size"}`}
	answers := make([]string, queue)
	var clients sync.WaitGroup
	for i := range answers {
		clients.Go(func() { answers[i] = s.ask("/v1/predict", bodies[i%3]) })
	}
	s.await(fmt.Sprint("sentizoo_queue_requests ", queue))
	check.Holds(t, s.ask("/v1/predict", bodies[0]), "429 ", "the queue is full")

	// Stopping lets those in the queue finish, and a bad request does not fail its batch.
	clients.Go(func() { check.OK(t, s.stop()) })
	close(m.open)
	clients.Wait()
	for i, answer := range answers {
		check.Holds(t, answer, []string{`200 {"predictions":[{"label":"negative"`, `200 {"predictions":[{"label":"positive"`, "422 "}[i%3])
	}
}

func TestWaitingRequestsShareABatch(t *testing.T) {
	m := gated{model(), make(chan struct{})}
	s := start(t, m, serve.DefaultLimits)
	var clients sync.WaitGroup
	for range 40 {
		clients.Go(func() { check.Holds(t, s.ask("/v1/predict", `{"text": "Awful."}`), "200 ") })
	}
	s.await("sentizoo_queue_requests 40")
	close(m.open)
	clients.Wait()
	_, after, _ := strings.Cut(s.ask("/metrics", ""), "sentizoo_batch_texts_count ")
	if batches := check.Must(strconv.Atoi(strings.Fields(after)[0])); batches > 20 {
		t.Errorf("40 requests took %d batches", batches)
	}
}
