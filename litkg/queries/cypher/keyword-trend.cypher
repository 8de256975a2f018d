// Papers on a keyword, year by year
MATCH (:Keyword {id: $keyword})<-[e:HAS_KEYWORD|PREDICTED_KEYWORD]-(p)
WHERE coalesce(e.probability, 1.0) >= $min_probability AND p.id STARTS WITH 'lkp_'
RETURN p.year AS year, count(*) AS papers, count(e.probability) AS predicted
ORDER BY year
