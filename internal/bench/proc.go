package main

import (
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/procfs"
)

// ticksPerSecond is Linux's USER_HZ.
const ticksPerSecond = 100

// cpuSeconds adds up the user and system time of a process and its children, living or dead.
func cpuSeconds(pid int) (seconds float64, _ error) {
	all, err := procfs.AllProcs()
	for _, p := range all {
		if stat, gone := p.Stat(); gone == nil && (stat.PID == pid || stat.PPID == pid) {
			seconds += stat.CPUTime() + float64(stat.CUTime+stat.CSTime)/ticksPerSecond
		}
	}
	return seconds, err
}

// resident returns a process's memory in megabytes, now and at its peak.
func resident(pid int) (now, peak float64, _ error) {
	p, err := procfs.NewProc(pid)
	if err != nil {
		return 0, 0, err
	}
	status, err := p.NewStatus()
	return float64(status.VmRSS) / 1e6, float64(status.VmHWM) / 1e6, err
}

// postmaster returns the parent of PostgreSQL's processes, and whether they flush to disk.
func (b *bench) postmaster() (pid int, fsync string, _ error) {
	conn, err := pgx.Connect(b.ctx, b.Postgres)
	if err != nil {
		return 0, "", err
	}
	defer conn.Close(b.ctx)
	if backend, err := procfs.NewProc(int(conn.PgConn().PID())); err == nil {
		if stat, err := backend.Stat(); err == nil && stat.Comm == "postgres" {
			err := conn.QueryRow(b.ctx, "SHOW fsync").Scan(&fsync)
			return stat.PPID, fsync, err
		}
	}
	return 0, "", errors.New("--postgres must run on this machine, outside a container, for its CPU to be counted")
}
