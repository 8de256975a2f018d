// Papers on a keyword, year by year
// include topic-papers
RETURN p.year AS year, count(*) AS papers, count(CASE WHEN way > 2 THEN 1 END) AS predicted
ORDER BY year
