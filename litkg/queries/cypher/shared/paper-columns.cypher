RETURN paper_id, p.title AS title, p.year AS year, way > 2 AS predicted,
       CASE WHEN way = 5 THEN best_probability END AS probability, CASE WHEN way > 2 THEN reason END AS why,
       CASE way WHEN 0 THEN 'authors' WHEN 1 THEN 'accepted' WHEN 2 THEN 'indexer' WHEN 3 THEN 'synonym'
                WHEN 4 THEN 'narrower' ELSE 'predicted' END AS found_by,
       CASE WHEN way = 5 THEN best_score END AS score, p.authors AS authors, p.venue AS venue, p.doi AS doi
