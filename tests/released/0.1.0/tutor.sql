BEGIN TRANSACTION;
CREATE TABLE attempts (
	serial INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	learner TEXT NOT NULL, 
	id TEXT NOT NULL, 
	artifact TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	topic TEXT NOT NULL, 
	concept TEXT NOT NULL, 
	question TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	score FLOAT NOT NULL, 
	hinted BOOLEAN NOT NULL, 
	document TEXT, 
	passage INTEGER, 
	at DATETIME NOT NULL, 
	withdrawn BOOLEAN NOT NULL, 
	CONSTRAINT uq_attempts_learner_id UNIQUE (learner, id), 
	CONSTRAINT fk_attempts_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE
);
INSERT INTO "attempts" VALUES(1,'owner','quiz-5a614e8ab9-1','quiz-5a614e8ab9',1,'planets','Jupiter','Which planet is the largest?','C. Mars','Jupiter',0.0,0,NULL,NULL,'2027-01-02 15:38:44.376786',0);
CREATE TABLE cards (
	serial INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	learner TEXT NOT NULL, 
	id TEXT NOT NULL, 
	flashcard TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	labels TEXT NOT NULL, 
	suspended BOOLEAN NOT NULL, 
	stage TEXT NOT NULL, 
	due DATETIME NOT NULL, 
	stability FLOAT, 
	difficulty FLOAT, 
	first_review DATETIME, 
	last_review DATETIME, 
	lapses INTEGER NOT NULL, 
	CONSTRAINT fk_cards_learner_flashcard FOREIGN KEY(learner, flashcard) REFERENCES flashcards (learner, id) ON DELETE CASCADE, 
	CONSTRAINT uq_cards_learner_id UNIQUE (learner, id), 
	CONSTRAINT fk_cards_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE
);
INSERT INTO "cards" VALUES(1,'owner','flashcards-6a3a5433e1-1-1','flashcards-6a3a5433e1-1',1,' tidal bulge ',0,'review','2027-01-04 00:00:00.000000',2.3065,2.11810397045901588342e+00,'2027-01-02 15:38:31.285949','2027-01-02 15:38:31.285949',0);
INSERT INTO "cards" VALUES(2,'owner','flashcards-6a3a5433e1-2-1','flashcards-6a3a5433e1-2',1,' tidal bulge ',0,'learning','2027-01-02 15:48:31.292557',0.212,6.4133,'2027-01-02 15:38:31.292557','2027-01-02 15:38:31.292557',0);
INSERT INTO "cards" VALUES(3,'owner','quiz-5a614e8ab9-1-1','quiz-5a614e8ab9-1',1,' planet ',0,'learning','2027-01-02 15:38:44.376786',NULL,NULL,NULL,NULL,0);
CREATE TABLE coached_turns (
	serial INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	learner TEXT NOT NULL, 
	session TEXT NOT NULL, 
	turn TEXT NOT NULL, 
	notes JSON NOT NULL, 
	recalled JSON NOT NULL, 
	wants_extraction BOOLEAN NOT NULL, 
	CONSTRAINT fk_coached_turns_learner_session FOREIGN KEY(learner, session) REFERENCES sessions (learner, id) ON DELETE CASCADE, 
	CONSTRAINT uq_coached_turns_learner_session_turn UNIQUE (learner, session, turn), 
	CONSTRAINT fk_coached_turns_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE
);
INSERT INTO "coached_turns" VALUES(1,'owner','zh','f584207c76908d6e6919210e','{}','[]',0);
CREATE TABLE exam_cards (
	card INTEGER NOT NULL, 
	exam INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	due DATETIME NOT NULL, 
	recall FLOAT NOT NULL, 
	CONSTRAINT pk_exam_cards PRIMARY KEY (card, exam), 
	CONSTRAINT fk_exam_cards_card FOREIGN KEY(card) REFERENCES cards (serial) ON DELETE CASCADE, 
	CONSTRAINT fk_exam_cards_exam FOREIGN KEY(exam) REFERENCES exams (serial) ON DELETE CASCADE
);
INSERT INTO "exam_cards" VALUES(1,1,1,'2027-01-04 00:00:00.000000',7.84513036555772202973e-01);
INSERT INTO "exam_cards" VALUES(2,1,1,'2027-01-02 15:48:31.292557',5.6068119462612731052e-01);
INSERT INTO "exam_cards" VALUES(3,1,1,'2027-01-02 15:38:44.376786',0.0);
CREATE TABLE exams (
	serial INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	learner TEXT NOT NULL, 
	id TEXT NOT NULL, 
	title TEXT NOT NULL, 
	day DATE NOT NULL, 
	minutes INTEGER NOT NULL, 
	made DATE NOT NULL, 
	parts JSON NOT NULL, 
	topics JSON NOT NULL, 
	CONSTRAINT uq_exams_learner_id UNIQUE (learner, id), 
	CONSTRAINT fk_exams_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE
);
INSERT INTO "exams" VALUES(1,'owner','fcb8574fcd10e727dcabe3bb','','2027-01-11',30,'2027-01-02','[{"title":"tidal bulges","minutes":20,"document":null,"first":0,"last":0,"studied":0,"ticked":null}]','[]');
CREATE TABLE flashcards (
	learner TEXT NOT NULL, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	front TEXT NOT NULL, 
	back TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	tags JSON NOT NULL, 
	source TEXT NOT NULL, 
	quote TEXT NOT NULL, 
	document TEXT, 
	passage INTEGER, 
	artifact TEXT, 
	question INTEGER, 
	guid TEXT NOT NULL, 
	edited DATETIME NOT NULL, 
	search TEXT NOT NULL, 
	wording_key TEXT NOT NULL, 
	question_key TEXT NOT NULL, 
	answer_key TEXT NOT NULL, 
	CONSTRAINT pk_flashcards PRIMARY KEY (learner, id), 
	CONSTRAINT uq_flashcards_learner_guid UNIQUE (learner, guid), 
	CONSTRAINT fk_flashcards_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE
);
INSERT INTO "flashcards" VALUES('owner','flashcards-6a3a5433e1-1','basic','How many tidal bulges are there?','Two','tidal bulges','[]','','',NULL,NULL,'flashcards-6a3a5433e1',NULL,'7bb2e23fd465e131f11e','2027-01-02 15:38:30.577801','how many tidal bulges are there? two tidal bulges','f5e01e728598e92775e9','deb460176f066407d734','d4735e3a265e16eee03f');
INSERT INTO "flashcards" VALUES('owner','flashcards-6a3a5433e1-2','cloze','High water is {{c1::50 minutes}} later each day.','','tidal bulges','[]','','',NULL,NULL,'flashcards-6a3a5433e1',NULL,'9749c8a6775fe83fc7bd','2027-01-02 15:38:30.577801','high water is {{c1::50 minutes}} later each day. tidal bulges','16910a88dc1add4085a6','edad87b733b4a66a3a6d','591933abae261ddf7ed0');
INSERT INTO "flashcards" VALUES('owner','quiz-5a614e8ab9-1','basic','Which planet is the largest?

- A. Jupiter
- B. Venus
- C. Mars
- D. Earth','A. Jupiter

It is Jupiter.','planets','[]','','',NULL,NULL,'quiz-5a614e8ab9',1,'f82214da6c4f8dd684b3','2027-01-02 15:38:44.376786','which planet is the largest? - a. jupiter - b. venus - c. mars - d. earth a. jupiter it is jupiter. planets','d6b136fa4d66902ec018','b30aacf45986de770b19','ca5c08530472cffd5df6');
CREATE TABLE forgotten (
	learner TEXT NOT NULL, 
	mark TEXT NOT NULL, 
	CONSTRAINT pk_forgotten PRIMARY KEY (learner, mark), 
	CONSTRAINT fk_forgotten_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE
);
CREATE TABLE learners (
	id TEXT NOT NULL, 
	profile JSON NOT NULL, 
	created DATETIME NOT NULL, 
	CONSTRAINT pk_learners PRIMARY KEY (id)
);
INSERT INTO "learners" VALUES('owner','{}','2027-01-02 15:38:27.690580');
CREATE TABLE materials (
	serial INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	learner TEXT NOT NULL, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	type TEXT NOT NULL, 
	title TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	tokens INTEGER NOT NULL, 
	session TEXT, 
	turn INTEGER, 
	collection TEXT, 
	searchable BOOLEAN NOT NULL, 
	data JSON NOT NULL, 
	created DATETIME NOT NULL, 
	text TEXT, 
	blob TEXT, 
	"indexed" BOOLEAN NOT NULL, 
	wants_digest BOOLEAN NOT NULL, 
	CONSTRAINT fk_materials_learner_session FOREIGN KEY(learner, session) REFERENCES sessions (learner, id) ON DELETE CASCADE, 
	CONSTRAINT uq_materials_learner_id UNIQUE (learner, id), 
	CONSTRAINT fk_materials_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE
);
INSERT INTO "materials" VALUES(1,'owner','7a73e5faab66199421785b4f-learner','turn','learner','','Explain tidal bulges',4,'en',1,NULL,1,'{}','2027-01-02 15:38:27.897969','Explain tidal bulges',NULL,1,0);
INSERT INTO "materials" VALUES(2,'owner','explain-689bf9a0bb','artifact','explain','tidal bulges','model: On day 1, high water reaches the harbour about 50 minutes later than at first.',586,'en',1,NULL,1,'{"language":"en","items":[],"log":{}}','2027-01-02 15:38:28.649902',NULL,'4c1029697ee358715d3a14a2add817c4/texts/c5db6b5bd445861edb133e7dc928a8eb8f65df7d37e8c88d7fe8ee022d13d15f',1,0);
INSERT INTO "materials" VALUES(3,'owner','7a73e5faab66199421785b4f-tutor','turn','tutor','tidal bulges','explain-689bf9a0bb',586,'en',1,NULL,0,'{}','2027-01-02 15:38:28.651461',NULL,'4c1029697ee358715d3a14a2add817c4/texts/c5db6b5bd445861edb133e7dc928a8eb8f65df7d37e8c88d7fe8ee022d13d15f',1,0);
INSERT INTO "materials" VALUES(4,'owner','66accc365bd2f72aa5570d20-learner','turn','learner','','2 flashcards on tidal bulges',7,'en',2,NULL,1,'{}','2027-01-02 15:38:29.904908','2 flashcards on tidal bulges',NULL,1,0);
INSERT INTO "materials" VALUES(5,'owner','flashcards-6a3a5433e1','artifact','flashcards','tidal bulges','How many tidal bulges are there?; High water is ____ later each day.',41,'en',2,NULL,1,'{"language":"en","items":[{"front":"How many tidal bulges are there?","back":"Two"},{"kind":"cloze","front":"High water is {{c1::50 minutes}} later each day."}],"log":{}}','2027-01-02 15:38:30.577661','## Flashcards: tidal bulges

**1.** How many tidal bulges are there?\
→ Two

**2.** High water is ____ later each day.\
→ 50 minutes',NULL,1,0);
INSERT INTO "materials" VALUES(6,'owner','66accc365bd2f72aa5570d20-tutor','turn','tutor','tidal bulges','flashcards-6a3a5433e1',59,'en',2,NULL,0,'{}','2027-01-02 15:38:30.584420','## Flashcards: tidal bulges

**1.** How many tidal bulges are there?\
→ Two

**2.** High water is ____ later each day.\
→ 50 minutes

*These are in your deck. Ask “what''s due?” to review them.*',NULL,1,0);
INSERT INTO "materials" VALUES(7,'owner','fcb8574fcd10e727dcabe3bb-learner','turn','learner','','My exam is in 9 days',7,'en',3,NULL,1,'{}','2027-01-02 15:38:32.475924','My exam is in 9 days',NULL,1,0);
INSERT INTO "materials" VALUES(8,'owner','fcb8574fcd10e727dcabe3bb-tutor','turn','tutor','tidal bulges','### Exam · Mon 11 Jan',244,'en',3,NULL,1,'{}','2027-01-02 15:38:32.641737','### Exam · Mon 11 Jan

Days left: 9. Minutes a day: 30. Parts done: 0 of 1. Cards: 2.

| Day | Study | Cards | Minutes |
|---|---|--:|--:|
| Sat 2 Jan | tidal bulges (20 min) | 1 | 21 |
| Sun 3 Jan | Quiz your weak points | – | – |
| Mon 4 Jan | – | 2 | 1 |
| Tue 5 Jan | Quiz your weak points | – | – |
| Wed 6 Jan | Quiz your weak points | – | – |
| Thu 7 Jan | Quiz your weak points | – | – |
| Fri 8 Jan | Quiz your weak points | – | – |
| Sat 9 Jan | – | 1 | 1 |
| Sun 10 Jan | – | 1 | 1 |

Not in your library, so their time is a guess: tidal bulges.

A part is done once you have been quizzed on it, or when you say “I finished today''s reading”. Miss a day, and the rest is laid out again.',NULL,1,0);
INSERT INTO "materials" VALUES(9,'owner','37a9e37e179cd804a75d3716-learner','turn','learner','','讲讲月相',4,'zh',1,NULL,1,'{}','2027-01-02 15:38:34.437298','讲讲月相',NULL,1,0);
INSERT INTO "materials" VALUES(10,'owner','explain-703d4efd37','artifact','explain','月相','concepts: 朔, 望 | model: 朔时看不见月亮，望时月亮最圆。',24,'zh',1,NULL,1,'{"language":"zh","items":[],"log":{}}','2027-01-02 15:38:35.940319','### 月相

**朔**时看不见月亮，**望**时月亮最圆。',NULL,1,0);
INSERT INTO "materials" VALUES(11,'owner','37a9e37e179cd804a75d3716-tutor','turn','tutor','月相','explain-703d4efd37',24,'zh',1,NULL,0,'{}','2027-01-02 15:38:35.940585','### 月相

**朔**时看不见月亮，**望**时月亮最圆。',NULL,1,0);
INSERT INTO "materials" VALUES(12,'owner','f25de9a5658edb68b4fba807-learner','turn','learner','','画一张月相的思维导图',10,'zh',2,NULL,1,'{}','2027-01-02 15:38:37.542023','画一张月相的思维导图',NULL,1,0);
INSERT INTO "materials" VALUES(13,'owner','mindmap-1cdd7b70b3','artifact','mindmap','月相','朔; 望; 上弦; 下弦',50,'zh',2,NULL,1,'{"language":"zh","items":[{"label":"朔","children":[{"label":"初一"}]},{"label":"望","children":[{"label":"十五"}]},{"label":"上弦","children":[{"label":"初八"}]},{"label":"下弦","children":[{"label":"廿三"}]}],"log":{}}','2027-01-02 15:38:38.387915','## 思维导图：月相

- **朔**
  - 初一
- **望**
  - 十五
- **上弦**
  - 初八
- **下弦**
  - 廿三',NULL,1,0);
INSERT INTO "materials" VALUES(14,'owner','f25de9a5658edb68b4fba807-tutor','turn','tutor','月相','mindmap-1cdd7b70b3',50,'zh',2,NULL,0,'{}','2027-01-02 15:38:38.388102','## 思维导图：月相

- **朔**
  - 初一
- **望**
  - 十五
- **上弦**
  - 初八
- **下弦**
  - 廿三',NULL,1,0);
INSERT INTO "materials" VALUES(15,'owner','f584207c76908d6e6919210e-learner','turn','learner','','记住我喜欢先看例子',8,'zh',3,NULL,1,'{}','2027-01-02 15:38:39.643598','记住我喜欢先看例子',NULL,1,0);
INSERT INTO "materials" VALUES(16,'owner','memory-f37f097c6904','memory','PREF','','我喜欢先看例子',6,NULL,NULL,NULL,1,'{"quote":"我喜欢先看例子"}','2027-01-02 15:38:39.779342','我喜欢先看例子',NULL,1,0);
INSERT INTO "materials" VALUES(17,'owner','f584207c76908d6e6919210e-tutor','turn','tutor','月相','好的，我记住了。',6,'zh',3,NULL,1,'{}','2027-01-02 15:38:39.791662','好的，我记住了。',NULL,1,0);
INSERT INTO "materials" VALUES(18,'owner','memory-c40525481013','memory','SOMA','','I sleep badly before exams',5,NULL,NULL,NULL,1,'{"quote":"I sleep badly before exams"}','2027-01-02 15:38:40.455876','I sleep badly before exams',NULL,1,0);
INSERT INTO "materials" VALUES(19,'owner','a61e8bd1421214b51fbc4870-learner','turn','learner','','Give me 2 questions on planets',7,'quiz',1,NULL,1,'{}','2027-01-02 15:38:41.929107','Give me 2 questions on planets',NULL,1,0);
INSERT INTO "materials" VALUES(20,'owner','quiz-5a614e8ab9','artifact','quiz','planets','score: 0/1 of 2 | weak: Jupiter | mistakes: Q1 said C. Mars, is A. Jupiter',88,'quiz',1,NULL,1,'{"language":"en","items":[{"kind":"choice","question":"Which planet is the largest?","options":[{"text":"Jupiter"},{"text":"Venus","why":"Not Venus."},{"text":"Mars","why":"Not Mars."},{"text":"Earth","why":"Not Earth."}],"key":["Jupiter"],"hint":"Picture the sky.","rationale":"It is Jupiter.","concept":"Jupiter","topic":"planets"},{"kind":"choice","question":"Which one orbits nearest the sun?","options":[{"text":"Uranus","why":"Not Uranus."},{"text":"Neptune","why":"Not Neptune."},{"text":"Saturn","why":"Not Saturn."},{"text":"Mercury"}],"key":["Mercury"],"hint":"Picture the sky.","rationale":"It is Mercury.","concept":"Mercury","topic":"planets"}],"log":{"count":2,"results":{"0":{"answer":"C. Mars","score":0.0}},"remarks":{"0":"Why not C. Mars: Not Mars."}}}','2027-01-02 15:38:42.880093','## Quiz: planets

**1.** Which planet is the largest?

- A. Jupiter
- B. Venus
- C. Mars
- D. Earth

Answer: A. Jupiter

It is Jupiter.

**2.** Which one orbits nearest the sun?

- A. Uranus
- B. Neptune
- C. Saturn
- D. Mercury

Answer: D. Mercury

It is Mercury.',NULL,1,0);
INSERT INTO "materials" VALUES(21,'owner','a61e8bd1421214b51fbc4870-tutor','turn','tutor','planets','quiz-5a614e8ab9',109,'quiz',1,NULL,0,'{}','2027-01-02 15:38:42.880350','## Quiz: planets

**1.** Which planet is the largest?

- A. Jupiter
- B. Venus
- C. Mars
- D. Earth

**2.** Which one orbits nearest the sun?

- A. Uranus
- B. Neptune
- C. Saturn
- D. Mercury

*Answer one at a time, or several at once with their numbers (“1 B, 2 …”). You can also say “hint”, “skip”, “show answers” or “stop”.*',NULL,1,0);
INSERT INTO "materials" VALUES(22,'owner','fc94efb4541462a314cf6c36-learner','turn','learner','','Mars',3,'quiz',2,NULL,1,'{}','2027-01-02 15:38:44.115233','1. Mars',NULL,1,0);
INSERT INTO "materials" VALUES(23,'owner','fc94efb4541462a314cf6c36-tutor','turn','tutor','planets','1. ✗ Not quite.',62,'quiz',2,NULL,1,'{}','2027-01-02 15:38:44.489650','**1. ✗ Not quite.**

Why not C. Mars: Not Mars.

Answer: A. Jupiter

It is Jupiter.

Next:

**2.** Which one orbits nearest the sun?

- A. Uranus
- B. Neptune
- C. Saturn
- D. Mercury',NULL,1,0);
INSERT INTO "materials" VALUES(24,'owner','doc-6f97eb3faaec','document','markdown','tides.md','Tides: Spring tides; 小潮',62,NULL,NULL,'oceans',1,'{"title":"tides","origin":null,"checksum":"537e88bfe3f6e73f86ed35895fdd608461d0a07cefd647520155a7f0ad83ed2d","unread":[],"sections":[[0,"Spring tides",["Tides","Spring tides"]],[120,"小潮",["Tides","小潮"]]]}','2027-01-02 15:38:44.794558','# Tides

## Spring tides

At new and full moon the sun and the moon pull in line, so the tidal range is at its widest.

## 小潮

上弦月和下弦月时，日月的引力互相垂直，潮差最小。',NULL,1,0);
CREATE TABLE passages (
	serial INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	learner TEXT NOT NULL, 
	material INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	tokens INTEGER NOT NULL, 
	terms BLOB NOT NULL, 
	place TEXT NOT NULL, 
	headings JSON NOT NULL, 
	text TEXT NOT NULL, 
	CONSTRAINT uq_passages_material_number UNIQUE (material, number), 
	CONSTRAINT fk_passages_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE, 
	CONSTRAINT fk_passages_material FOREIGN KEY(material) REFERENCES materials (serial) ON DELETE CASCADE
);
INSERT INTO "passages" VALUES(1,'owner',1,0,4,X'42A6917CF21D62FB7F9ACFF8BCCCAE35','','[]','Explain tidal bulges');
INSERT INTO "passages" VALUES(2,'owner',2,0,81,X'668ACA117F9ACFF89029A0E5B7EFDC8355E405F1DA1433FB9A33640D9A9C685BE5E031C5D422C7A649B203EC57EE71929029A0E50DBED51A55E405F1DA1433FB9A33640D9A9C685BEA507723D422C7A649B203EC57EE71929029A0E59B8ED26D55E405F1DA1433FB9A33640D9A9C685BAFA4005ED422C7A649B203EC57EE71929029A0E5381BB6F355E405F1DA1433FB9A33640D9A9C685BB3EE3121D422C7A649B203EC57EE7192F21D62FB7F9ACFF8','','[]','### Two bulges

On day 1, high water reaches the harbour about 50 minutes later than at first.

On day 2, high water reaches the harbour about 100 minutes later than at first.

On day 3, high water reaches the harbour about 150 minutes later than at first.

On day 4, high water reaches the harbour about 200 minutes later than at first.');
INSERT INTO "passages" VALUES(3,'owner',2,1,76,X'9029A0E5AE2BB18455E405F1DA1433FB9A33640D9A9C685BF61A465CD422C7A649B203EC57EE71929029A0E5147AB81D55E405F1DA1433FB9A33640D9A9C685B8484F320D422C7A649B203EC57EE71929029A0E5824ABF6A55E405F1DA1433FB9A33640D9A9C685BC170845DD422C7A649B203EC57EE71929029A0E5135700FA55E405F1DA1433FB9A33640D9A9C685B0192BC25D422C7A649B203EC57EE7192F21D62FB7F9ACFF8','','[]','On day 5, high water reaches the harbour about 250 minutes later than at first.

On day 6, high water reaches the harbour about 300 minutes later than at first.

On day 7, high water reaches the harbour about 350 minutes later than at first.

On day 8, high water reaches the harbour about 400 minutes later than at first.');
INSERT INTO "passages" VALUES(4,'owner',2,2,76,X'9029A0E58567078D55E405F1DA1433FB9A33640D9A9C685B4466CB58D422C7A649B203EC57EE71929029A0E5E1255DA155E405F1DA1433FB9A33640D9A9C685B36F87E24D422C7A649B203EC57EE71929029A0E577155AD655E405F1DA1433FB9A33640D9A9C685B730C0959D422C7A649B203EC57EE71929029A0E5CD44534F55E405F1DA1433FB9A33640D9A9C685B6F463826D422C7A649B203EC57EE7192F21D62FB7F9ACFF8','','[]','On day 9, high water reaches the harbour about 450 minutes later than at first.

On day 10, high water reaches the harbour about 500 minutes later than at first.

On day 11, high water reaches the harbour about 550 minutes later than at first.

On day 12, high water reaches the harbour about 600 minutes later than at first.');
INSERT INTO "passages" VALUES(5,'owner',2,3,76,X'9029A0E55B74543855E405F1DA1433FB9A33640D9A9C685B2AB24F5BD422C7A649B203EC57EE71929029A0E5F8E130A655E405F1DA1433FB9A33640D9A9C685B582CFA27D422C7A649B203EC57EE71929029A0E56ED137D155E405F1DA1433FB9A33640D9A9C685B1DD88D5AD422C7A649B203EC57EE71929029A0E5D4803E4855E405F1DA1433FB9A33640D9A9C685B656BA62CD422C7A649B203EC57EE7192F21D62FB7F9ACFF8','','[]','On day 13, high water reaches the harbour about 650 minutes later than at first.

On day 14, high water reaches the harbour about 700 minutes later than at first.

On day 15, high water reaches the harbour about 750 minutes later than at first.

On day 16, high water reaches the harbour about 800 minutes later than at first.');
INSERT INTO "passages" VALUES(6,'owner',2,4,77,X'9029A0E542B0393F55E405F1DA1433FB9A33640D9A9C685B209FD151D422C7A649B203EC57EE71929029A0E5D3AD86AF55E405F1DA1433FB9A33640D9A9C685B5201642DD422C7A649B203EC57EE71929029A0E5459D81D855E405F1DA1433FB9A33640D9A9C685B17F51350D422C7A649B203EC57EE71929029A0E52276708A55E405F1DA1433FB9A33640D9A9C685B17A327B4D422C7A649B203EC57EE7192F21D62FB7F9ACFF8','','[]','On day 17, high water reaches the harbour about 850 minutes later than at first.

On day 18, high water reaches the harbour about 900 minutes later than at first.

On day 19, high water reaches the harbour about 950 minutes later than at first.

On day 20, high water reaches the harbour about 1000 minutes later than at first.');
INSERT INTO "passages" VALUES(7,'owner',2,5,80,X'9029A0E5B44677FD55E405F1DA1433FB9A33640D9A9C685B525750C9D422C7A649B203EC57EE71929029A0E50E177E6455E405F1DA1433FB9A33640D9A9C685B20C9E5B5D422C7A649B203EC57EE71929029A0E59827791355E405F1DA1433FB9A33640D9A9C685B653D92C8D422C7A649B203EC57EE71929029A0E53BB21D8D55E405F1DA1433FB9A33640D9A9C685B7977A3B7D422C7A649B203EC57EE7192F21D62FB7F9ACFF8','','[]','On day 21, high water reaches the harbour about 1050 minutes later than at first.

On day 22, high water reaches the harbour about 1100 minutes later than at first.

On day 23, high water reaches the harbour about 1150 minutes later than at first.

On day 24, high water reaches the harbour about 1200 minutes later than at first.');
INSERT INTO "passages" VALUES(8,'owner',2,6,80,X'9029A0E5AD821AFA55E405F1DA1433FB9A33640D9A9C685B3C83D4CAD422C7A649B203EC57EE71929029A0E517D3136355E405F1DA1433FB9A33640D9A9C685B4E1D61B6D422C7A649B203EC57EE71929029A0E581E3141455E405F1DA1433FB9A33640D9A9C685B0BE916CBD422C7A649B203EC57EE71929029A0E510FEAB8455E405F1DA1433FB9A33640D9A9C685BCB0B2EB3D422C7A649B203EC57EE7192F21D62FB7F9ACFF8','','[]','On day 25, high water reaches the harbour about 1250 minutes later than at first.

On day 26, high water reaches the harbour about 1300 minutes later than at first.

On day 27, high water reaches the harbour about 1350 minutes later than at first.

On day 28, high water reaches the harbour about 1400 minutes later than at first.');
INSERT INTO "passages" VALUES(9,'owner',2,7,40,X'9029A0E586CEACF355E405F1DA1433FB9A33640D9A9C685B8EFF59CED422C7A649B203EC57EE71929029A0E563476B9355E405F1DA1433FB9A33640D9A9C685BFC61ECB2D422C7A649B203EC57EE7192F21D62FB7F9ACFF8','','[]','On day 29, high water reaches the harbour about 1450 minutes later than at first.

On day 30, high water reaches the harbour about 1500 minutes later than at first.');
INSERT INTO "passages" VALUES(10,'owner',4,0,7,X'0DBED51A091A5170F21D62FB7F9ACFF8BCCCAE35','','[]','2 flashcards on tidal bulges');
INSERT INTO "passages" VALUES(11,'owner',5,0,41,X'091A5170F21D62FB7F9ACFF8B7EFDC8300CE0D6EF21D62FB7F9ACFF8668ACA110DBED51A55E405F1DA1433FB49B203EC9029A0E5E5E031C5D422C7A6F21D62FB7F9ACFF8','','[]','## Flashcards: tidal bulges

**1.** How many tidal bulges are there?\
→ Two

**2.** High water is ____ later each day.\
→ 50 minutes');
INSERT INTO "passages" VALUES(12,'owner',7,0,7,X'C6A6BB388567078D9029A0E5BCCCAE35','','[]','My exam is in 9 days');
INSERT INTO "passages" VALUES(13,'owner',8,0,208,X'C6A6BB3856BA21F777155AD65D81ED6C9029A0E568E7677A8567078DD422C7A69029A0E563476B93C6700F49ABE02D1021DFDBF4B7EFDC83D39814160DBED51A9029A0E52D87C8FBD3981416D422C7A6D8E078820DBED51A5D81ED6CF21D62FB7F9ACFF82276708AD01D7BA1B7EFDC83B44677FDF7CEB4519B8ED26D5D81ED6C92FA12A4C4AC363F24F3A5B756BA21F7381BB6F35D81ED6C0DBED51AB7EFDC83FA0129C3AE2BB1845D81ED6C92FA12A4C4AC363F24F3A5B7649DAAFC147AB81D5D81ED6C92FA12A4C4AC363F24F3A5B7827DF221824ABF6A5D81ED6C92FA12A4C4AC363F24F3A5B708AC7C9A135700FA5D81ED6C92FA12A4C4AC363F24F3A5B7D8E078828567078D5D81ED6CB7EFDC83B7EFDC83F7CEB451E1255DA15D81ED6CB7EFDC83B7EFDC83D88837BC4598946F960FD332F21D62FB7F9ACFF8BCCCAE35','','[]','### Exam · Mon 11 Jan

Days left: 9. Minutes a day: 30. Parts done: 0 of 1. Cards: 2.

| Day | Study | Cards | Minutes |
|---|---|--:|--:|
| Sat 2 Jan | tidal bulges (20 min) | 1 | 21 |
| Sun 3 Jan | Quiz your weak points | – | – |
| Mon 4 Jan | – | 2 | 1 |
| Tue 5 Jan | Quiz your weak points | – | – |
| Wed 6 Jan | Quiz your weak points | – | – |
| Thu 7 Jan | Quiz your weak points | – | – |
| Fri 8 Jan | Quiz your weak points | – | – |
| Sat 9 Jan | – | 1 | 1 |
| Sun 10 Jan | – | 1 | 1 |

Not in your library, so their time is a guess: tidal bulges.');
INSERT INTO "passages" VALUES(14,'owner',8,1,36,X'C6700F49ABE02D103D97777C659CC9FC18EBC920C5A6D4B367415798DE0A10629029A0E5D02114FD1F4341E7BCCCAE35','','[]','A part is done once you have been quizzed on it, or when you say “I finished today''s reading”. Miss a day, and the rest is laid out again.');
INSERT INTO "passages" VALUES(15,'owner',9,0,4,X'755DA381B3A366B6BCCCAE35','','[]','讲讲月相');
INSERT INTO "passages" VALUES(16,'owner',10,0,24,X'B3A366B64BE7B878647F2C4E84CD9BDF1D8B392458BD6BCCDAFA07E8647F2C4E58BD6BCC5A284789B3A366B6','','[]','### 月相

**朔**时看不见月亮，**望**时月亮最圆。');
INSERT INTO "passages" VALUES(17,'owner',12,0,10,X'2D3A721ACE5D76C0B3A366B6141683E8E60DDD43BCCCAE35','','[]','画一张月相的思维导图');
INSERT INTO "passages" VALUES(18,'owner',13,0,50,X'141683E8E60DDD43B3A366B64BE7B8785436B856DAFA07E8FCE77BAC9F18A8469DED2E91FA7F14FE132BDEC3B3A366B6','','[]','## 思维导图：月相

- **朔**
  - 初一
- **望**
  - 十五
- **上弦**
  - 初八
- **下弦**
  - 廿三');
INSERT INTO "passages" VALUES(19,'owner',15,0,8,X'1961371B0D3A9EC93FD393ADD33C37EDBCCCAE35','','[]','记住我喜欢先看例子');
INSERT INTO "passages" VALUES(20,'owner',16,0,6,X'0D3A9EC93FD393ADD33C37ED','','[]','我喜欢先看例子');
INSERT INTO "passages" VALUES(21,'owner',17,0,6,X'1961371BBCCCAE35','','[]','好的，我记住了。');
INSERT INTO "passages" VALUES(22,'owner',18,0,5,X'ACC2330FFB392B82C6A6BB38','','[]','I sleep badly before exams');
INSERT INTO "passages" VALUES(23,'owner',19,0,7,X'AEAB0E840DBED51A4E49F7B6A56A1368BCCCAE35','','[]','Give me 2 questions on planets');
INSERT INTO "passages" VALUES(24,'owner',20,0,88,X'92FA12A4A56A1368B7EFDC83A56A1368DECF572AC4C5E7FEF9EFBE715CAE45656FDFB90697CBA37DCC4ADD98E076254B254ADDDAC4C5E7FEC4C5E7FE0DBED51AF1866C7A130572B41ED6DE66F7CEB4510755A833F9EFBE7148966B126FDFB9066A4A4299CC4ADD98C3EFE8FE254ADDDACC4ADD98C3EFE8FEC3EFE8FEA56A1368','','[]','## Quiz: planets

**1.** Which planet is the largest?

- A. Jupiter
- B. Venus
- C. Mars
- D. Earth

Answer: A. Jupiter

It is Jupiter.

**2.** Which one orbits nearest the sun?

- A. Uranus
- B. Neptune
- C. Saturn
- D. Mercury

Answer: D. Mercury

It is Mercury.');
INSERT INTO "passages" VALUES(25,'owner',22,0,3,X'B7EFDC8397CBA37DBCCCAE35','','[]','1. Mars');
INSERT INTO "passages" VALUES(26,'owner',23,0,62,X'B7EFDC8395D7AA436FDFB90697CBA37D97CBA37D254ADDDAC4C5E7FEC4C5E7FE3C102F040DBED51AF1866C7A130572B41ED6DE66F7CEB4510755A833F9EFBE7148966B126FDFB9066A4A4299CC4ADD98C3EFE8FEBCCCAE35','','[]','**1. ✗ Not quite.**

Why not C. Mars: Not Mars.

Answer: A. Jupiter

It is Jupiter.

Next:

**2.** Which one orbits nearest the sun?

- A. Uranus
- B. Neptune
- C. Saturn
- D. Mercury');
INSERT INTO "passages" VALUES(27,'owner',24,0,31,X'0C2356BE69143E6B0C2356BE4544E36BA0D47FE0E847ECE3F7CEB451E847ECE3E3DC0D95F6B414D1F21D62FBCEA4CF81697FE59A0C2356BE54A255DB0C2356BE69143E6B0C2356BE','Spring tides','["Tides","Spring tides"]','# Tides

## Spring tides

At new and full moon the sun and the moon pull in line, so the tidal range is at its widest.');
INSERT INTO "passages" VALUES(28,'owner',24,1,31,X'E377DC9F9F18A84648EA84D90CF7E0C0FA7F14FE48EA84D9B8FC9766647F2C4E1D29B4FB57F77AA1E76F8B8A322E392C745FFF0154079BBE0C2356BE54A255DB0C2356BEE377DC9F','小潮','["Tides","小潮"]','## 小潮

上弦月和下弦月时，日月的引力互相垂直，潮差最小。');
CREATE TABLE ratings (
	learner TEXT NOT NULL, 
	session TEXT NOT NULL, 
	turn INTEGER NOT NULL, 
	mode TEXT NOT NULL, 
	helpful BOOLEAN NOT NULL, 
	CONSTRAINT pk_ratings PRIMARY KEY (learner, session, turn), 
	CONSTRAINT fk_ratings_learner_session FOREIGN KEY(learner, session) REFERENCES sessions (learner, id) ON DELETE CASCADE, 
	CONSTRAINT fk_ratings_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE
);
CREATE TABLE receipts (
	learner TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	request TEXT NOT NULL, 
	response JSON, 
	created DATETIME NOT NULL, 
	CONSTRAINT pk_receipts PRIMARY KEY (learner, "key"), 
	CONSTRAINT fk_receipts_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE
);
CREATE TABLE reviews (
	serial INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	learner TEXT NOT NULL, 
	id TEXT NOT NULL, 
	card TEXT NOT NULL, 
	rating TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	"before" JSON, 
	CONSTRAINT fk_reviews_learner_card FOREIGN KEY(learner, card) REFERENCES cards (learner, id) ON DELETE CASCADE, 
	CONSTRAINT uq_reviews_learner_id UNIQUE (learner, id), 
	CONSTRAINT fk_reviews_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE
);
INSERT INTO "reviews" VALUES(1,'owner','23feb2f9a74d48d9a716fb41b9caf7d0','flashcards-6a3a5433e1-1-1','good','2027-01-02 15:38:31.285949','{"stage":"new","due":"2027-01-02T15:38:30.577801+00:00","stability":null,"difficulty":null,"first_review":null,"last_review":null,"lapses":0}');
INSERT INTO "reviews" VALUES(2,'owner','4fce5655a84c4b818c9982d528809b9c','flashcards-6a3a5433e1-2-1','again','2027-01-02 15:38:31.292557','{"stage":"new","due":"2027-01-02T15:38:30.577801+00:00","stability":null,"difficulty":null,"first_review":null,"last_review":null,"lapses":0}');
CREATE TABLE sessions (
	learner TEXT NOT NULL, 
	id TEXT NOT NULL, 
	title TEXT NOT NULL, 
	focus JSON NOT NULL, 
	summary TEXT NOT NULL, 
	folded_through INTEGER NOT NULL, 
	turns INTEGER NOT NULL, 
	live_tokens INTEGER NOT NULL, 
	live_messages INTEGER NOT NULL, 
	total_tokens INTEGER NOT NULL, 
	created DATETIME NOT NULL, 
	active DATETIME NOT NULL, 
	CONSTRAINT pk_sessions PRIMARY KEY (learner, id), 
	CONSTRAINT fk_sessions_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE
);
INSERT INTO "sessions" VALUES('owner','en','Explain tidal bulges','{"topic":"tidal bulges","language":"en","last_skill":"flashcards","card_turn":3}','',0,3,907,6,907,'2027-01-02 15:38:27.692033','2027-01-02 15:38:32.641842');
INSERT INTO "sessions" VALUES('owner','zh','讲讲月相','{"topic":"月相","language":"zh","last_skill":"mindmap"}','',0,3,102,6,102,'2027-01-02 15:38:34.195019','2027-01-02 15:38:39.791764');
INSERT INTO "sessions" VALUES('owner','quiz','Give me 2 questions on planets','{"topic":"planets","language":"en","last_skill":"quiz","quiz":"quiz-5a614e8ab9","quiz_turn":2}','',0,2,181,4,181,'2027-01-02 15:38:41.780491','2027-01-02 15:38:44.489749');
CREATE TABLE subsessions (
	learner TEXT NOT NULL, 
	session TEXT NOT NULL, 
	parent TEXT NOT NULL, 
	mode TEXT NOT NULL, 
	state TEXT NOT NULL, 
	language TEXT NOT NULL, 
	briefing TEXT NOT NULL, 
	agent_session TEXT, 
	"order" TEXT, 
	permission JSON, 
	result JSON, 
	revision INTEGER NOT NULL, 
	entered DATETIME NOT NULL, 
	active DATETIME NOT NULL, 
	CONSTRAINT pk_subsessions PRIMARY KEY (learner, session), 
	CONSTRAINT fk_subsessions_learner_session FOREIGN KEY(learner, session) REFERENCES sessions (learner, id) ON DELETE CASCADE, 
	CONSTRAINT fk_subsessions_learner_parent FOREIGN KEY(learner, parent) REFERENCES sessions (learner, id) ON DELETE CASCADE, 
	CONSTRAINT fk_subsessions_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE
);
CREATE TABLE tokens (
	hash TEXT NOT NULL, 
	learner TEXT NOT NULL, 
	created DATETIME NOT NULL, 
	CONSTRAINT pk_tokens PRIMARY KEY (hash), 
	CONSTRAINT fk_tokens_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE
);
CREATE TABLE turns (
	learner TEXT NOT NULL, 
	session TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	status TEXT NOT NULL, 
	lease_until FLOAT, 
	lease_holder TEXT, 
	fingerprint TEXT, 
	request JSON, 
	report JSON, 
	CONSTRAINT pk_turns PRIMARY KEY (learner, session, number), 
	CONSTRAINT fk_turns_learner_session FOREIGN KEY(learner, session) REFERENCES sessions (learner, id) ON DELETE CASCADE, 
	CONSTRAINT uq_turns_learner_session_id UNIQUE (learner, session, id), 
	CONSTRAINT fk_turns_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE
);
INSERT INTO "turns" VALUES('owner','en',1,'7a73e5faab66199421785b4f','done',NULL,NULL,'c0511a022672e8ef9811b57c57523b8f5aaf9ed2ec86df1b12d965a5d6afbd64','{"key":"e78c6db7-06eb-4087-9152-3f6427205158","options":{}}','{"artifacts":[{"id":"explain-689bf9a0bb","type":"explain","topic":"tidal bulges","text":"### Two bulges\n\nOn day 1, high water reaches the harbour about 50 minutes later than at first.\n\nOn day 2, high water reaches the harbour about 100 minutes later than at first.\n\nOn day 3, high water reaches the harbour about 150 minutes later than at first.\n\nOn day 4, high water reaches the harbour about 200 minutes later than at first.\n\nOn day 5, high water reaches the harbour about 250 minutes later than at first.\n\nOn day 6, high water reaches the harbour about 300 minutes later than at first.\n\nOn day 7, high water reaches the harbour about 350 minutes later than at first.\n\nOn day 8, high water reaches the harbour about 400 minutes later than at first.\n\nOn day 9, high water reaches the harbour about 450 minutes later than at first.\n\nOn day 10, high water reaches the harbour about 500 minutes later than at first.\n\nOn day 11, high water reaches the harbour about 550 minutes later than at first.\n\nOn day 12, high water reaches the harbour about 600 minutes later than at first.\n\nOn day 13, high water reaches the harbour about 650 minutes later than at first.\n\nOn day 14, high water reaches the harbour about 700 minutes later than at first.\n\nOn day 15, high water reaches the harbour about 750 minutes later than at first.\n\nOn day 16, high water reaches the harbour about 800 minutes later than at first.\n\nOn day 17, high water reaches the harbour about 850 minutes later than at first.\n\nOn day 18, high water reaches the harbour about 900 minutes later than at first.\n\nOn day 19, high water reaches the harbour about 950 minutes later than at first.\n\nOn day 20, high water reaches the harbour about 1000 minutes later than at first.\n\nOn day 21, high water reaches the harbour about 1050 minutes later than at first.\n\nOn day 22, high water reaches the harbour about 1100 minutes later than at first.\n\nOn day 23, high water reaches the harbour about 1150 minutes later than at first.\n\nOn day 24, high water reaches the harbour about 1200 minutes later than at first.\n\nOn day 25, high water reaches the harbour about 1250 minutes later than at first.\n\nOn day 26, high water reaches the harbour about 1300 minutes later than at first.\n\nOn day 27, high water reaches the harbour about 1350 minutes later than at first.\n\nOn day 28, high water reaches the harbour about 1400 minutes later than at first.\n\nOn day 29, high water reaches the harbour about 1450 minutes later than at first.\n\nOn day 30, high water reaches the harbour about 1500 minutes later than at first.","items":[]}],"citations":[],"usage":{"model":"stand-in","input_tokens":116,"output_tokens":586,"cost":null,"seconds":0.736,"calls":[{"model":"stand-in","input_tokens":116,"cached_tokens":0,"output_tokens":586,"cost":null,"seconds":0.211}],"whole_history_tokens":4,"whole_history_cost":null},"report":{"session":"en","turn":1,"language":"en","intent":"skills","follow_up":false,"plan":[{"part":"explain-689bf9a0bb","skill":"explain","topic":"tidal bulges","count":null,"done":true}],"thinking":{"mode":"deep","model":"stand-in","small":false,"level":"low","template":null,"reason":"a new topic","budget":2000,"relative_cost":0.5},"prompts":[{"part":"explain-689bf9a0bb","tokens":118,"sizes":{"instructions":109,"message":9},"held":{}}],"parts":[{"part":"explain-689bf9a0bb","length":2475}]},"error":null}');
INSERT INTO "turns" VALUES('owner','en',2,'66accc365bd2f72aa5570d20','done',NULL,NULL,'899e909720fd88ef77027dc08cfdd23618bfe29e7e071cc2e636ea226c7f6c37','{"key":"ad30792c-2555-4673-8c5a-d403c9af231c","options":{}}','{"artifacts":[{"id":"flashcards-6a3a5433e1","type":"flashcards","topic":"tidal bulges","text":"","items":[{"support":null,"kind":"basic","front":"How many tidal bulges are there?","back":"Two"},{"support":null,"kind":"cloze","front":"High water is {{c1::50 minutes}} later each day.","back":""}]}],"citations":[],"usage":{"model":"stand-in","input_tokens":450,"output_tokens":58,"cost":null,"seconds":0.657,"calls":[{"model":"stand-in","input_tokens":450,"cached_tokens":0,"output_tokens":58,"cost":null,"seconds":0.086}],"whole_history_tokens":597,"whole_history_cost":null},"report":{"session":"en","turn":2,"language":"en","intent":"skills","follow_up":false,"plan":[{"part":"flashcards-6a3a5433e1","skill":"flashcards","topic":"tidal bulges","count":2,"done":true}],"thinking":{"mode":"light","model":"stand-in","small":false,"level":null,"template":null,"reason":"one skill on a recent topic","budget":2000,"relative_cost":0.444},"prompts":[{"part":"flashcards-6a3a5433e1","tokens":486,"sizes":{"instructions":122,"declarations":124,"message":12,"inputs":228},"held":{"inputs":["explain: ### Two bulges On day 2, high water reach"]}}],"parts":[{"part":"flashcards-6a3a5433e1","length":193}]},"error":null}');
INSERT INTO "turns" VALUES('owner','en',3,'fcb8574fcd10e727dcabe3bb','done',NULL,NULL,'e3e997edf470bd7a9a5d37f190269d9fb8bc349f417dff0355e0fcafb341c758','{"key":"45650ecd-1a42-4458-bea5-8e1d1b91b1de","options":{}}','{"artifacts":[],"citations":[],"usage":{"model":"","input_tokens":0,"output_tokens":0,"cost":0,"seconds":0.15,"calls":[],"whole_history_tokens":663,"whole_history_cost":null},"report":{"session":"en","turn":3,"language":"en","intent":"practice","follow_up":false,"plan":[],"thinking":{"mode":"code","reason":"rules can answer this"},"prompts":[],"parts":[{"part":"reply","length":696}]},"error":null}');
INSERT INTO "turns" VALUES('owner','zh',1,'37a9e37e179cd804a75d3716','done',NULL,NULL,'38ad72dd27a3ad2ba95afdf20666954b95ace31ed11551913ee5cd9d31182c5a','{"key":"5db0ba2f-f148-43d0-b4bf-b0b8c71a0f55","options":{}}','{"artifacts":[{"id":"explain-703d4efd37","type":"explain","topic":"月相","text":"### 月相\n\n**朔**时看不见月亮，**望**时月亮最圆。","items":[]}],"citations":[],"usage":{"model":"stand-in","input_tokens":128,"output_tokens":24,"cost":null,"seconds":1.344,"calls":[{"model":"stand-in","input_tokens":128,"cached_tokens":0,"output_tokens":24,"cost":null,"seconds":0.016}],"whole_history_tokens":4,"whole_history_cost":null},"report":{"session":"zh","turn":1,"language":"zh","intent":"skills","follow_up":false,"plan":[{"part":"explain-703d4efd37","skill":"explain","topic":"月相","count":null,"done":true}],"thinking":{"mode":"deep","model":"stand-in","small":false,"level":"low","template":null,"reason":"a new topic","budget":2000,"relative_cost":0.5},"prompts":[{"part":"explain-703d4efd37","tokens":132,"sizes":{"instructions":109,"message":9,"profile":14},"held":{"profile":["Weak on tidal bulges"]}}],"parts":[{"part":"explain-703d4efd37","length":31}]},"error":null}');
INSERT INTO "turns" VALUES('owner','zh',2,'f25de9a5658edb68b4fba807','done',NULL,NULL,'bc8d50c07b072acb068ca4d74e5d067ae10bc217d4825df320db5d0f9fb97dbb','{"key":"281fadf3-fe56-4471-be16-8941e9bff50e","options":{}}','{"artifacts":[{"id":"mindmap-1cdd7b70b3","type":"mindmap","topic":"月相","text":"","items":[{"support":null,"label":"朔","children":[{"support":null,"label":"初一","children":[]}]},{"support":null,"label":"望","children":[{"support":null,"label":"十五","children":[]}]},{"support":null,"label":"上弦","children":[{"support":null,"label":"初八","children":[]}]},{"support":null,"label":"下弦","children":[{"support":null,"label":"廿三","children":[]}]}]}],"citations":[],"usage":{"model":"stand-in","input_tokens":259,"output_tokens":65,"cost":null,"seconds":0.767,"calls":[{"model":"stand-in","input_tokens":259,"cached_tokens":0,"output_tokens":65,"cost":null,"seconds":0.015}],"whole_history_tokens":38,"whole_history_cost":null},"report":{"session":"zh","turn":2,"language":"zh","intent":"skills","follow_up":false,"plan":[{"part":"mindmap-1cdd7b70b3","skill":"mindmap","topic":"月相","count":null,"done":true}],"thinking":{"mode":"deep","model":"stand-in","small":false,"level":"medium","template":null,"reason":"a mind map","budget":2000,"relative_cost":0.63},"prompts":[{"part":"mindmap-1cdd7b70b3","tokens":305,"sizes":{"instructions":85,"declarations":171,"message":15,"profile":14,"artifacts":20},"held":{"profile":["Weak on tidal bulges"],"artifacts":["explain-703d4efd37 (月相)"]}}],"parts":[{"part":"mindmap-1cdd7b70b3","length":73}]},"error":null}');
INSERT INTO "turns" VALUES('owner','zh',3,'f584207c76908d6e6919210e','done',NULL,NULL,'2d54a753b667a03eebf1e644dcd6e8da92bc01cc658ff31389243f4d7b52b6d2','{"key":"b6dead87-fcd9-484d-ab14-251c570888a7","options":{}}','{"artifacts":[],"citations":[],"usage":{"model":"","input_tokens":0,"output_tokens":0,"cost":0,"seconds":0.067,"calls":[],"whole_history_tokens":96,"whole_history_cost":null},"report":{"session":"zh","turn":3,"language":"zh","intent":"fixed","follow_up":false,"plan":[],"thinking":{"mode":"code","reason":"rules can answer this"},"prompts":[],"parts":[{"part":"reply","length":8}]},"error":null}');
INSERT INTO "turns" VALUES('owner','quiz',1,'a61e8bd1421214b51fbc4870','done',NULL,NULL,'21ad1abcdd37c7aa2c64aeff7110cbb6da44b929bad562cfe456eefaeb28f947','{"key":"71138d7c-bf0f-40d8-bca8-f47071191ce6","options":{}}','{"artifacts":[{"id":"quiz-5a614e8ab9","type":"quiz","topic":"planets","text":"","items":[{"kind":"choice","question":"Which planet is the largest?","difficulty":"medium","form":null,"tolerance":null,"options":["Jupiter","Venus","Mars","Earth"]},{"kind":"choice","question":"Which one orbits nearest the sun?","difficulty":"medium","form":null,"tolerance":null,"options":["Uranus","Neptune","Saturn","Mercury"]}]}],"citations":[],"usage":{"model":"stand-in","input_tokens":445,"output_tokens":212,"cost":null,"seconds":0.936,"calls":[{"model":"stand-in","input_tokens":445,"cached_tokens":0,"output_tokens":212,"cost":null,"seconds":0.021}],"whole_history_tokens":7,"whole_history_cost":null},"report":{"session":"quiz","turn":1,"language":"en","intent":"skills","follow_up":false,"plan":[{"part":"quiz-5a614e8ab9","skill":"quiz","topic":"planets","count":2,"done":true}],"thinking":{"mode":"deep","model":"stand-in","small":false,"level":"medium","template":null,"reason":"quiz keys with no source to check them against","budget":2000,"relative_cost":0.63},"prompts":[{"part":"quiz-5a614e8ab9","tokens":534,"sizes":{"instructions":180,"declarations":317,"message":12,"profile":25},"held":{"profile":["Weak on tidal bulges","PREF: \"我喜欢先看例子\""]}}],"parts":[{"part":"quiz-5a614e8ab9","length":328}]},"error":null}');
INSERT INTO "turns" VALUES('owner','quiz',2,'fc94efb4541462a314cf6c36','done',NULL,NULL,'3d6318cd6feb034565ef9827db0dd17ed753e304721ce19d656c1d10bea90d78','{"key":"3417a092-62db-48ec-b299-64fbcb8736ba","options":{}}','{"artifacts":[{"id":"quiz-5a614e8ab9","type":"quiz","topic":"planets","text":"","items":[{"kind":"choice","question":"Which planet is the largest?","difficulty":"medium","form":null,"tolerance":null,"options":["Jupiter","Venus","Mars","Earth"],"answer":"C. Mars","score":0.0,"remark":"Why not C. Mars: Not Mars.","support":null,"key":["Jupiter"],"rationale":"It is Jupiter.","withdrawn":false},{"kind":"choice","question":"Which one orbits nearest the sun?","difficulty":"medium","form":null,"tolerance":null,"options":["Uranus","Neptune","Saturn","Mercury"]}]}],"citations":[],"usage":{"model":"","input_tokens":0,"output_tokens":0,"cost":0,"seconds":0.253,"calls":[],"whole_history_tokens":119,"whole_history_cost":null},"report":{"session":"quiz","turn":2,"language":"en","intent":"quiz","follow_up":false,"plan":[],"thinking":{"mode":"code","reason":"rules can answer this"},"prompts":[],"parts":[{"part":"reply","length":183}]},"error":null}');
CREATE TABLE tutor_revision (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "tutor_revision" VALUES('0001');
CREATE TABLE vectors (
	passage INTEGER NOT NULL, 
	space TEXT NOT NULL, 
	learner TEXT NOT NULL, 
	whole BLOB NOT NULL, 
	sentences BLOB NOT NULL, 
	CONSTRAINT pk_vectors PRIMARY KEY (passage, space), 
	CONSTRAINT fk_vectors_passage FOREIGN KEY(passage) REFERENCES passages (serial) ON DELETE CASCADE, 
	CONSTRAINT fk_vectors_learner FOREIGN KEY(learner) REFERENCES learners (id) ON DELETE CASCADE
);
INSERT INTO "vectors" VALUES(1,'openai:words','owner',X'01017F01010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101017F010101017F0101010101010101',X'01017F01010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101017F010101017F0101010101010101');
INSERT INTO "vectors" VALUES(2,'openai:words','owner',X'01014001010101014040010101220101400101010140014001017F11010101010161017F01014D010101010101015E01010101010101403D1140010140010129',X'00002B00000000002B2B0000000000002B000000002B002B0000550000000000002B00550000550000000000000055000000000000002B55002B00002B00007F01014001010101014040010101400101400101010140014001017F0101010101017F017F0101400101010101010140010101010101014040014001014001010101014001010101014040010101010101400101010140014001017F40010101010140017F010140010101010101017F010101010101014040014001014001010101014001010101014040010101400101400101010140014001017F0101010101017F017F01014001010101010101400101010101010140014040010140010101');
INSERT INTO "vectors" VALUES(3,'openai:words','owner',X'01014F01010101014040010101100101400101111140014001017F20010101010160017F010140010101010101016E0101010101010140011140010140010101',X'00002B00000000002B2B0000002B00002B000000002B002B0000550000000000002B005500002B000000000000007F000000000000002B00002B00002B00000001014001010101014040010101010101400101014040014001017F4001010101017F017F0101400101010101010140010101010101014001014001014001010101017F01010101014040010101010101400101010140014001017F40010101010140017F010140010101010101017F010101010101014001014001014001010101014001010101014040010101010101400101400140014001017F0101010101017F017F01014001010101010101400101010101010140014040010140010101');
INSERT INTO "vectors" VALUES(4,'openai:words','owner',X'01014001011101014040010101110101400101011140014001017F0101010101016E017F010140010101010101017D01010101010101403E1140010140010101',X'01014001014001014040010101010101400101010140014001017F01010101010140017F010140010101010101017F010101010101014001404001014001010100002B00000000002B2B0000000000002B000000002B002B0000550000000000007F005500002B0000000000000055000000000000002B2B002B00002B00000000002B00000000002B2B0000000000002B000000002B002B0000550000000000002B005500002B000000000000007F000000000000002B55002B00002B00000001014001010101014040010101400101400101014040014001017F0101010101017F017F01014001010101010101400101010101010140400140010140010101');
INSERT INTO "vectors" VALUES(5,'openai:words','owner',X'01015E01010101014040010101010101400101112140014001017F11010101010160017F010140010101010101016E0101010101010140401040010140010101',X'01014001010101014040010101010101400101014040014001017F40010101010140017F010140010101010101017F010101010101014040014001014001010101017F01010101014040010101010101400101010140014001017F0101010101017F017F0101400101010101010140010101010101014040404001014001010100005500000000002B2B0000000000002B000000002B002B0000550000000000002B005500002B000000000000007F000000000000002B2B002B00002B00000001014001010101014040010101010101400101404040014001017F0101010101017F017F01014001010101010101400101010101010140400140010140010101');
INSERT INTO "vectors" VALUES(6,'openai:words','owner',X'010150010132010140400101010F0101400101220140014001017F0101010101017B017F01014001010101010101600101010101010140400140010140010101',X'01017F01010101014040010101010101400101400140014001017F01010101010140017F010140010101010101017F010101010101014040014001014001010101014001014001014040010101010101400101400140014001017F0101010101017F017F0101400101010101010140010101010101014040014001014001010101014001017F01014040010101010101400101010140014001017F01010101010140017F010140010101010101017F01010101010101404001400101400101010000200000000000202000000020000020000000002000200000400000000000007F004000002000000000000000200000000000000020200020000020000000');
INSERT INTO "vectors" VALUES(7,'openai:words','owner',X'010140010101010140400101015F0101400101010140014001017F1101010101016F017F010140010101010101015F01010101010101406F1140010140010101',X'01014001010101014040010101400101400101010140014001017F0101010101017F017F010140010101010101017F01010101010101407F0140010140010101010140010101010140400101017F0101400101010140014001017F0101010101017F017F010140010101010101014001010101010101407F014001014001010101014001010101014040010101400101400101010140014001017F40010101010140017F010140010101010101017F01010101010101407F0140010140010101010140010101010140400101017F0101400101010140014001017F0101010101017F017F01014001010101010101400101010101010140404040010140010101');
INSERT INTO "vectors" VALUES(8,'openai:words','owner',X'010150010101010140400101014F0101400101111140014001017F21010101010160017F010140010101010101016D0101010101010140401140010140010101',X'00002B00000000002B2B0000005500002B000000002B002B0000550000000000002B005500002B000000000000007F000000000000002B2B002B00002B00000001014001010101014040010101400101400101014040014001017F4001010101017F017F0101400101010101010140010101010101014040014001014001010101017F01010101014040010101400101400101010140014001017F40010101010140017F010140010101010101017F010101010101014040014001014001010101014001010101014040010101400101400101400140014001017F0101010101017F017F01014001010101010101400101010101010140404040010140010101');
INSERT INTO "vectors" VALUES(9,'openai:words','owner',X'01014001012201014040010101220101400101010140014001017F1F01010101017C017F010140010101010101017F0101010101010140402240010140010101',X'01014001014001014040010101400101400101010140014001017F01010101010140017F010140010101010101017F010101010101014040404001014001010100002B00000000002B2B0000000000002B000000002B002B0000552B00000000007F005500002B0000000000000055000000000000002B2B002B00002B000000');
INSERT INTO "vectors" VALUES(10,'openai:words','owner',X'010101010101017F7F010101017F0101010101010101010101017F01010101010101010101010101010101010101010101017F010101017F0101010101010101',X'010101010101017F7F010101017F0101010101010101010101017F01010101010101010101010101010101010101010101017F010101017F0101010101010101');
INSERT INTO "vectors" VALUES(11,'openai:words','owner',X'0000300000000010001000000010000010002000001010100000207F0000000000100010100020004100000000001000100020001000002F002000000010002F',X'0000200000000020000000000000000000002000000020000000207F0000000000000000200040000000000000000000200040000000005F002000000020005F0000400000000000002000000020000020002000002000200000207F0000000000200020000000007F0000000000200000000000200000000020000000000000');
INSERT INTO "vectors" VALUES(12,'openai:words','owner',X'01010101017F7F0101010101017F7F01010101010101017F01010101010101010101010101017F01010101010101010101010101010101010101010101010101',X'01010101017F7F0101010101017F7F01010101010101017F01010101010101010101010101017F01010101010101010101010101010101010101010101010101');
INSERT INTO "vectors" VALUES(13,'openai:words','owner',X'0000130D0F09020002020006000D060006000F020400090605007F0402180000000B0003040002000231000200000A0000000900150600230F00050006030212',X'0000330D000D0D00000D0000000D00001A00000000000D0000007F0D0D0D0000001A001A00000D000D00000D0000000000000000000000267F000D00001A0D72000000000000000000000000004C00001A000000000000001A007F00001A00000033000000000000000000000000000000001A00000000660000000000000000000000000D00000000000000000D000000000D0000000D0000007F0D001A000000000000000000000033000000000000000000000D00001A0D00000000000000000000001A000000000000000000000000001A000000000000007F00001A00000000000000000000004C000000001A00000000001A00000000001A0000000000000000001A000000000000000000000000001A001A00000000007F00001A0000000000001A000000004C000000000000000000001A0000000000000000000000000033001A000000000000000000000000001A000000000000007F00001A00000000000000000000004C000000000000000000001A000000000000000000000000000000090900000900000000000000000009090000000009007F00001900000009000000000000002A000000000000000000000900003300000000000000000101407F014001010101014001014001010101010101404001010101010101010101010101010101010101010101400101014001404001400101010140010140');
INSERT INTO "vectors" VALUES(14,'openai:words','owner',X'212150500121212121010121010101017F0101010101425001300101210130300101210101215001010101210130710101212101210101012101010150010101',X'404040400140404040010140010101014001010101017F40010101014001010101014001014040010101014001017F0101404001400101014001010140010101010140400101010101010101010101017F0101010101014001400101010140400101010101014001010101010140400101010101010101010101010140010101');
INSERT INTO "vectors" VALUES(15,'openai:words','owner',X'010101014001010101010101017F0101010101010101010140010101010101010101010101010101010101010101010101010101010101010101010101010101',X'010101014001010101010101017F0101010101010101010140010101010101010101010101010101010101010101010101010101010101010101010101010101');
INSERT INTO "vectors" VALUES(16,'openai:words','owner',X'0000001030000000001000100000000000001000000000001000207F000000000000000020000000000000001000000010000020000010000000000000000030',X'0000001030000000001000100000000000001000000000001000207F000000000000000020000000000000001000000010000020000010000000000000000030');
INSERT INTO "vectors" VALUES(17,'openai:words','owner',X'0101014040400101010101010101010101400101010101017F010101010140010101010101010101010101010140010101014001010101010101010101014001',X'0101014040400101010101010101010101400101010101017F010101010140010101010101010101010101010140010101014001010101010101010101014001');
INSERT INTO "vectors" VALUES(18,'openai:words','owner',X'0008000808000000000000080000000000080000000000001000107F000000000808001000000000000800000000000010000800000008104000000000000810',X'0008000808000000000000080000000000080000000000001000107F000000000808001000000000000800000000000010000800000008104000000000000810');
INSERT INTO "vectors" VALUES(19,'openai:words','owner',X'0101010101400101014001010101010101400101010101010101010101010101017F01010101010101017F010101010140010101010101010140010101010101',X'0101010101400101014001010101010101400101010101010101010101010101017F01010101010101017F010101010140010101010101010140010101010101');
INSERT INTO "vectors" VALUES(20,'openai:words','owner',X'01010101017F0101017F010101010101017F0101010101010101010101010101017F01010101010101017F01010101017F01010101010101017F010101010101',X'01010101017F0101017F010101010101017F0101010101010101010101010101017F01010101010101017F01010101017F01010101010101017F010101010101');
INSERT INTO "vectors" VALUES(21,'openai:words','owner',X'010101017F010101017F010101010101017F0101010101010101010101017F01017F01010101010101017F017F0101017F010101010101010101010101010101',X'010101017F010101017F010101010101017F0101010101010101010101017F01017F01010101010101017F017F0101017F010101010101010101010101010101');
INSERT INTO "vectors" VALUES(22,'openai:words','owner',X'010101010101010101010101010101010101010101010101017F01010101010101010101010101017F0101017F017F01017F0101010101010101010101010101',X'010101010101010101010101010101010101010101010101017F01010101010101010101010101017F0101017F017F01017F0101010101010101010101010101');
INSERT INTO "vectors" VALUES(23,'openai:words','owner',X'01017F0101017F017F01017F017F7F010101010101010101010101010101010101010101010101010101010101017F0101010101010101010101010101010101',X'01017F0101017F017F01017F017F7F010101010101010101010101010101010101010101010101010101010101017F0101010101010101010101010101010101');
INSERT INTO "vectors" VALUES(24,'openai:words','owner',X'00007F1B0000090A000000001C0A00120A0009000000001B000000490900121A09000000001B122500000A0000000A12120A000012000012491200000000002C',X'00007F2400001200000000001200001200001200000000240000004912001237120000000024121200000000000000121200000012000012491200000000004900007F12000000120000000024120012120000000000001200000049000012000000000000121237000012000000121212120000120000124912000000000012');
INSERT INTO "vectors" VALUES(25,'openai:words','owner',X'01017F0101010101010101010101010101010101010101010101010101010101010101010101017F0101010101010101010101010101017F0101010101010101',X'01017F0101010101010101010101010101010101010101010101010101010101010101010101017F0101010101010101010101010101017F0101010101010101');
INSERT INTO "vectors" VALUES(26,'openai:words','owner',X'00007F1700000B0C000000000C0C000C0C0000000000000B0000005D00000C1600000000000B0C2200000C00000B0C17170C00000B210017310C00000B000021',X'00007F150000150000000000000000000000000000000015000000550000002A000000000015002A00000000001500151500000015400015000000001500004000007F1A0000001A000000001A1A001A1A000000000000000000006600001A000000000000001A1A00001A0000001A1A1A1A00000000001A661A000000000000');
INSERT INTO "vectors" VALUES(27,'openai:words','owner',X'00002B7F002B00000055000000002B00000000000000002B00000000000000002B00002B00007F005555000000552B0000002B0000002B2B000000005500007F',X'00002B7F002B00000055000000002B00000000000000002B00000000000000002B00002B00007F005555000000552B0000002B0000002B2B000000005500007F');
INSERT INTO "vectors" VALUES(28,'openai:words','owner',X'002000005F000000002020000000000040000000200000002000400000002000200000002000200000000000200000007F000020200040000000200000000040',X'002000005F000000002020000000000040000000200000002000400000002000200000002000200000000000200000007F000020200040000000200000000040');
CREATE INDEX ix_attempts_learner_artifact_number ON attempts (learner, artifact, number);
CREATE INDEX ix_attempts_learner_at_serial ON attempts (learner, at, serial);
CREATE INDEX ix_flashcards_learner_artifact_question ON flashcards (learner, artifact, question);
CREATE INDEX ix_flashcards_learner_answer_key_edited ON flashcards (learner, answer_key, edited);
CREATE INDEX ix_flashcards_learner_wording_key ON flashcards (learner, wording_key);
CREATE INDEX ix_flashcards_learner_question_key_edited ON flashcards (learner, question_key, edited);
CREATE INDEX ix_receipts_learner_created ON receipts (learner, created);
CREATE INDEX ix_tokens_learner ON tokens (learner);
CREATE INDEX ix_cards_queue ON cards (learner, suspended, stage, due DESC, serial);
CREATE INDEX ix_cards_learner_first_review ON cards (learner, first_review);
CREATE INDEX ix_cards_learner_flashcard_last_review ON cards (learner, flashcard, last_review);
CREATE INDEX ix_cards_learner_serial ON cards (learner, serial);
CREATE INDEX ix_coached_turns_learner_session_serial ON coached_turns (learner, session, serial);
CREATE INDEX ix_coached_turns_learner_wants_extraction ON coached_turns (learner, wants_extraction);
CREATE INDEX ix_materials_learner_wants_digest ON materials (learner, wants_digest);
CREATE INDEX ix_materials_learner_blob ON materials (learner, blob);
CREATE INDEX ix_materials_learner_indexed ON materials (learner, "indexed");
CREATE INDEX ix_materials_learner_session_kind_turn ON materials (learner, session, kind, turn);
CREATE INDEX ix_materials_learner_kind_serial ON materials (learner, kind, serial);
CREATE INDEX ix_subsessions_learner_parent ON subsessions (learner, parent);
CREATE INDEX ix_subsessions_state ON subsessions (state);
CREATE INDEX ix_turns_learner_session_fingerprint ON turns (learner, session, fingerprint);
CREATE INDEX ix_turns_learner_session_lease_until ON turns (learner, session, lease_until);
CREATE INDEX ix_exam_cards_exam_recall_number_card_due ON exam_cards (exam, recall, number, card, due);
CREATE INDEX ix_passages_learner_serial ON passages (learner, serial);
CREATE INDEX ix_reviews_learner_at ON reviews (learner, at);
CREATE INDEX ix_reviews_learner_card_at ON reviews (learner, card, at);
CREATE INDEX ix_vectors_learner_space_passage ON vectors (learner, space, passage);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('materials',24);
INSERT INTO "sqlite_sequence" VALUES('cards',3);
INSERT INTO "sqlite_sequence" VALUES('reviews',2);
INSERT INTO "sqlite_sequence" VALUES('passages',28);
INSERT INTO "sqlite_sequence" VALUES('exams',1);
INSERT INTO "sqlite_sequence" VALUES('coached_turns',1);
INSERT INTO "sqlite_sequence" VALUES('attempts',1);
COMMIT;
