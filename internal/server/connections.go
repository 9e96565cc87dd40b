package server

import (
	"container/list"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
)

// connections bounds those that are open. It makes room by closing the one that
// has gone longest without starting or finishing a request. Refusing the newest
// instead would let anyone lock the bank out with silent connections.
type connections struct {
	most int

	mu      sync.Mutex
	stalest list.List // of net.Conn
	places  map[net.Conn]*list.Element
}

func newConnections(most int) *connections {
	return &connections{most: most, places: map[net.Conn]*list.Element{}}
}

// note is an http.Server's ConnState.
func (c *connections) note(conn net.Conn, state http.ConnState) {
	switch evicted := c.move(conn, state).(type) {
	case *tls.Conn:
		_ = evicted.NetConn().Close() // its own Close would wait to say goodbye
	case net.Conn:
		_ = evicted.Close()
	}
}

func (c *connections) move(conn net.Conn, state http.ConnState) (evicted net.Conn) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch place := c.places[conn]; {
	case state == http.StateNew:
		if c.places[conn] = c.stalest.PushBack(conn); len(c.places) > c.most {
			evicted = c.stalest.Remove(c.stalest.Front()).(net.Conn)
			delete(c.places, evicted)
		}
	case place == nil: // it was evicted
	case state == http.StateClosed, state == http.StateHijacked:
		c.stalest.Remove(place)
		delete(c.places, conn)
	default:
		c.stalest.MoveToBack(place)
	}
	return evicted
}
