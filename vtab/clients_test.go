package vtab_test

import "testing"

func TestOutputOfClientsThatLacksTheUsualSigns(t *testing.T) {
	const rule = "+---+---------+\n"
	for name, c := range map[string]struct{ text, declared, want string }{
		"box with no header": {rule + "| 1 | \"Ann    |\n| 2 | Lee, Bo |\n" + rule, "a INT, b TEXT", `1|"Ann 2|Lee, Bo`},
		"box of words":       {rule + "| x | Ann     |\n| y | Bo      |\n" + rule, "a TEXT, b TEXT", "x|Ann y|Bo"},
		"box of one row":     {rule + "| 1 | Ann     |\n" + rule, "a INT, b TEXT", "1|Ann"},
		"one column":         {"   name   \n----------\n Lee, Ann\n \"Bo\" x\n a|b\n(3 rows)\n", "name TEXT", `Lee, Ann "Bo" x a|b`},
		"commas in each row": {"   name   \n----------\n Lee, Ann\n Ek, Bo\n(2 rows)\n", "name TEXT", "Lee, Ann Ek, Bo"},
		"counts":             {"2,3,,\na,b,c,d\n1,2,3,4\n5,6,7,8\n", "a INT, b INT, c INT, d INT", "1|2|3|4 5|6|7|8"},
		"over-long line": {
			"id name     n\n-- -------- --\n 1 Ann Lee   5\n 2 Bartholomew  6\n 3 Cy        7\n\n(3 rows affected)\n",
			"id INT, name TEXT, n INT", "1|Ann Lee|5 || 3|Cy|7",
		},
	} {
		t.Run(name, func(t *testing.T) {
			path := write(t, "f", c.text)
			db := open(t, create("inferred", path, "trim = yes"), create("declared", path, c.declared))
			expect(t, db, "SELECT * FROM inferred", c.want)
			expect(t, db, "SELECT * FROM declared", c.want)
		})
	}
}
