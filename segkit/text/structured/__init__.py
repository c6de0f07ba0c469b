"""Files whose sentences stand in fields or markup: SGML, XML, TMX, JSON Lines and Parquet."""
