package split

import "bytes"

// FooterReach is how many lines the quoted fields of a footer may add to it.
const FooterReach = 64

// FooterStart returns the offset of the last records of data, which starts a
// line. Blank lines, and those that begin with the comment, are not records.
func (d *Dialect) FooterStart(data []byte, records int, comment string) int {
	start, reach := len(data), FooterReach
	for records > 0 && start > 0 {
		end := start
		start = d.LineBefore(data[:end])
		lineEnd, _ := d.LineEnd(data, start)
		if line := data[start:lineEnd]; d.Blank(line) || comment != "" && hasPrefix(line, comment) {
			continue
		}
		records--
		if d.Quote == 0 || bytes.Count(data[start:end], []byte{d.Quote})%2 == 0 {
			continue
		}
		// The line may close a quote that an earlier one opened.
		var record Record
		for from, lines := start, 1; from > 0 && lines <= reach; lines++ {
			from = d.LineBefore(data[:from])
			firstEnd, _ := d.LineEnd(data, from)
			d.Split(&record, data, from, firstEnd, Reach{Limit: lineEnd, Fields: end})
			if record.Status == Sound && record.End == lineEnd {
				start, reach = from, reach-lines
				break
			}
		}
	}
	return start
}
