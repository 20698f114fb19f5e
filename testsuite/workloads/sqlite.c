/* Fills, indexes, joins and changes tables in memory, and prints what the queries return. */
#include <sqlite3.c>

static const char script[] =
    "CREATE TABLE reading(id INTEGER PRIMARY KEY, sensor INTEGER, value REAL, note TEXT);"
    "CREATE TABLE sensor(id INTEGER PRIMARY KEY, name TEXT UNIQUE);"
    "WITH RECURSIVE n(i, seed) AS (VALUES (1, 1) UNION ALL"
    "  SELECT i + 1, (seed * 1103515245 + 12345) % 2147483648 FROM n WHERE i < 100000)"
    "  INSERT INTO reading SELECT i, seed / 7 % 500, seed % 10000 / 8.0, printf('n%x', seed) FROM "
    "n;"
    "INSERT INTO sensor SELECT DISTINCT sensor, 'sensor ' || sensor FROM reading;"
    "CREATE INDEX by_sensor ON reading(sensor, value);"
    "SELECT name, count(*), avg(value) FROM reading JOIN sensor ON sensor = sensor.id"
    "  GROUP BY name ORDER BY 3 DESC, 1 LIMIT 5;"
    "SELECT count(*) FROM reading WHERE note LIKE '%a_c%' OR note GLOB '*[0-3]f';"
    "SELECT sum(place) FROM"
    "  (SELECT rank() OVER (PARTITION BY sensor ORDER BY value) AS place FROM reading);"
    "BEGIN; DELETE FROM reading WHERE id % 3 = 0; ROLLBACK;"
    "UPDATE reading SET value = value * 2 WHERE sensor IN (SELECT id FROM sensor WHERE id % 4 = 0);"
    "SELECT json_group_array(value) FROM (SELECT value FROM reading ORDER BY note, id LIMIT 8);"
    "PRAGMA integrity_check;";

static int print_row(void *context, int columns, char **values, char **names) {
  (void)context;
  for (int i = 0; i < columns; i++)
    printf("%s=%s\n", names[i], values[i] ? values[i] : "NULL");
  return 0;
}

int main(void) {
  sqlite3 *database;
  int status = sqlite3_open(":memory:", &database);
  if (status == SQLITE_OK)
    status = sqlite3_exec(database, script, print_row, NULL, NULL);
  if (status != SQLITE_OK)
    fprintf(stderr, "%s\n", sqlite3_errmsg(database));
  sqlite3_close(database);
  return status;
}
