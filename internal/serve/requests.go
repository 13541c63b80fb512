package serve

import (
	"bytes"
	"context"
	jsonv1 "encoding/json"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/sentizoo/sentizoo/zoo"
)

type request struct {
	Text   *string   `json:"text"`
	Texts  []*string `json:"texts"`
	Aspect string    `json:"aspect"`
	Domain string    `json:"domain"`
}

// A refusal is an error with its status.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

// endpoint wraps what answers a request's rows with the limits, the errors and the metrics.
func (s *server) endpoint(name string, answer func(context.Context, []zoo.Row) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		start, status := time.Now(), http.StatusOK
		body, err := s.admit(w, r, answer)
		if err != nil {
			status, body = http.StatusUnprocessableEntity, map[string]string{"error": err.Error()} // the model refused the rows
			if refused, ok := errors.AsType[refusal](err); ok {
				status = refused.status
			} else if errors.Is(err, context.Canceled) || errors.Is(err, zoo.ErrClosed) {
				status = http.StatusServiceUnavailable
			}
		}
		reply(w, status, body)
		s.metrics.requests.WithLabelValues(name, strconv.Itoa(status)).Inc()
		s.metrics.seconds.WithLabelValues(name).Observe(time.Since(start).Seconds())
	}
}

func (s *server) admit(w http.ResponseWriter, r *http.Request, answer func(context.Context, []zoo.Row) (any, error)) (any, error) {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	default:
		w.Header().Set("Retry-After", "1")
		return nil, refuse(http.StatusTooManyRequests, "the queue is full: %d requests are in it", s.Queue)
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, s.Body))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, refuse(http.StatusRequestEntityTooLarge, "the body is over the limit of %d bytes", s.Body)
	} else if err != nil {
		return nil, refuse(http.StatusBadRequest, "the body could not be read: %w", err)
	}
	rows, err := s.parse(body)
	if err != nil {
		return nil, err
	}
	return answer(r.Context(), rows)
}

func (s *server) parse(body []byte) (rows []zoo.Row, err error) {
	const form = `want {"text": "..."} or {"texts": ["...", "..."]}, with an optional "aspect" and "domain"`
	var q request
	switch err := json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), &q, json.RejectUnknownMembers(true)); {
	case err != nil:
		return nil, refuse(http.StatusBadRequest, "%w; %s", err, form)
	case (q.Text == nil) == (q.Texts == nil) || slices.Contains(q.Texts, nil):
		return nil, refuse(http.StatusBadRequest, form)
	case len(q.Texts) > s.Texts:
		return nil, refuse(http.StatusRequestEntityTooLarge, "there are %d texts, over the limit of %d", len(q.Texts), s.Texts)
	case q.Text != nil:
		q.Texts = []*string{q.Text}
	}
	for i, text := range q.Texts {
		rows = append(rows, zoo.Row{Text: *text, Aspect: q.Aspect, Domain: q.Domain, File: "text", Line: i + 1})
	}
	return rows, nil
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	// An error here means that the client has gone.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(30 * time.Second))
	_ = jsonv1.NewEncoder(w).Encode(body)
}

func (s *server) predict(ctx context.Context, rows []zoo.Row) (any, error) {
	j := &job{ctx: ctx, rows: rows}
	if err := s.submit(j); err != nil {
		return nil, err
	}
	return map[string]any{"predictions": j.predictions}, nil
}

func (s *server) explain(ctx context.Context, rows []zoo.Row) (any, error) {
	if len(rows) != 1 {
		return nil, refuse(http.StatusBadRequest, "one text is explained at a time")
	}
	j := &job{ctx: ctx, rows: rows, explanation: &zoo.Explanation{}}
	if err := s.submit(j); err != nil {
		return nil, err
	}
	return j.explanation, nil
}
