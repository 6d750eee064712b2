package postgres

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/flatsift/flatsift/vtab/session"
)

const (
	epoch          = 946684800 // 2000-01-01, from which the server counts, in Unix time
	secondsPerDay  = 24 * 60 * 60
	fractionDigits = 6 // the server keeps microseconds
	microseconds   = 1_000_000
)

// midnight returns the Unix time of a date in the form 2024-01-31.
func midnight(date []byte) int64 {
	return time.Date(number(date[:4]), time.Month(number(date[5:7])), number(date[8:10]), 0, 0, 0, 0, time.UTC).Unix()
}

func (e *encoder) appendDate(out []byte, v session.Value) ([]byte, error) {
	v, err := e.convert(v)
	if err != nil {
		return out, err
	}
	return binary.BigEndian.AppendUint32(out, uint32((midnight(v.Bytes())-epoch)/secondsPerDay)), nil
}

// clock is a time of day.
type clock struct {
	seconds, micros int64
	zoned           bool // it had an offset, and is now in UTC
}

// readClock reads the form 13:05:00.25+00:00, whose fraction and offset are optional.
func (e *encoder) readClock(text []byte) (clock, error) {
	text, zoned := bytes.CutSuffix(text, []byte("+00:00"))
	_, fraction, _ := bytes.Cut(text, []byte("."))
	if len(fraction) > fractionDigits || e.modifier >= 0 && len(fraction) > e.modifier {
		return clock{}, e.rounded()
	}
	if e.zoneOpen && zoned != e.hasZone() {
		return clock{}, errOtherType
	}
	e.zoneOpen = false
	seconds := 3600*number(text[:2]) + 60*number(text[3:5]) + number(text[6:8])
	return clock{int64(seconds), int64(padded(fraction, fractionDigits)), zoned}, nil
}

func (c *column) hasZone() bool { return c.base == typeTimeTZ || c.base == typeTimestampTZ }

// zoneMismatch describes a time that has an offset where its column has none, or the reverse.
func (e *encoder) zoneMismatch() error {
	if e.hasZone() {
		return fmt.Errorf("has no offset, which %s needs", e.declared)
	}
	return fmt.Errorf("has an offset, which %s cannot keep", e.declared)
}

func (e *encoder) appendTime(out []byte, v session.Value) ([]byte, error) {
	v, err := e.convert(v)
	if err != nil {
		return out, err
	}
	c, err := e.readClock(v.Bytes())
	if err != nil {
		return out, err
	}
	if c.zoned != e.hasZone() {
		return out, e.zoneMismatch()
	}
	out = binary.BigEndian.AppendUint64(out, uint64(c.seconds*microseconds+c.micros))
	if c.zoned {
		out = binary.BigEndian.AppendUint32(out, 0) // the offset of UTC
	}
	return out, nil
}

func (e *encoder) appendTimestamp(out []byte, v session.Value) ([]byte, error) {
	v, err := e.convert(v)
	if err != nil {
		return out, err
	}
	date, rest, _ := bytes.Cut(v.Bytes(), []byte(" "))
	c, err := e.readClock(rest)
	if err != nil {
		return out, err
	}
	seconds := midnight(date) + c.seconds
	switch {
	case c.zoned == e.hasZone():
	case e.zone == nil:
		return out, fmt.Errorf("%w; to convert it, name a zone with ?timezone= in the URL", e.zoneMismatch())
	case c.zoned:
		seconds += offsetAt(seconds, e.zone)
	default:
		moments := momentsOf(seconds, e.zone)
		if len(moments) != 1 {
			return out, fmt.Errorf("is skipped or repeated when the clocks change in %s", e.zone)
		}
		seconds = moments[0]
	}
	return binary.BigEndian.AppendUint64(out, uint64((seconds-epoch)*microseconds+c.micros)), nil
}

func offsetAt(unixTime int64, zone *time.Location) int64 {
	_, offset := time.Unix(unixTime, 0).In(zone).Zone()
	return int64(offset)
}

// momentsOf returns the Unix times at which the clocks of a zone show a time.
func momentsOf(local int64, zone *time.Location) []int64 {
	offsets := []int64{offsetAt(local-secondsPerDay, zone), offsetAt(local+secondsPerDay, zone)}
	if offsets[0] == offsets[1] {
		offsets = offsets[:1]
	}
	var moments []int64
	for _, offset := range offsets {
		if offsetAt(local-offset, zone) == offset {
			moments = append(moments, local-offset)
		}
	}
	return moments
}
