-- Rows that the code of migrations 001 to 011 wrote. They are loaded with the triggers off.
INSERT INTO servers VALUES
(1,NULL,NULL,NULL,1,0,'{}',NULL);
INSERT INTO campaigns VALUES
(1,1,'room-100','room-100',0,'',1,'{}',0),
(2,1,'room-200','room-200',0,'',0,'{}',0);
INSERT INTO campaign_gms VALUES
(1,1,10),
(1,2,10);
INSERT INTO characters VALUES
(1,1,'Fenwick','fenwick','Fenwick',0,2,NULL,0),
(2,1,'Odile','odile','Odile',0,2,NULL,0),
(3,1,'Tuppence','tuppence','Tuppence',0,1,NULL,0);
INSERT INTO salons VALUES
(1,1,1,100,NULL,0,'open','every line','medium',4,'',NULL,0,'What is said in character here is stored by this bot''s operator and sent to a server chosen by the operator. The game masters (<@10>) can read every whisper and letter. To watch without your words being stored or sent, use `/privacy`.',4,'{"heard_through":32,"players":[{"account_id":12,"name":"Lou","proxied":false,"lines_ago":0},{"account_id":11,"name":"Kit","proxied":false,"lines_ago":1}],"asker_ids":[12],"owed":[],"addressed":[2],"questions":[{"account_id":12,"character_id":2}],"draw":false,"answered":[2],"passed":[],"speakers":[2,3,1],"roster":[],"posted":[]}',0,0,27,NULL,0,1,NULL,0,NULL,0),
(2,1,2,200,201,0,'open','every line','medium',4,'The ferry is late.',NULL,1,'What is said in character here is stored by this bot''s operator and sent to a server chosen by the operator. The game masters (<@10>) can read every whisper and letter. To watch without your words being stored or sent, use `/privacy`.',9,'{"heard_through":39,"players":[],"asker_ids":[],"owed":[],"addressed":[],"questions":[],"draw":true,"answered":[2],"passed":[],"speakers":[2,1],"roster":[],"posted":[]}',0,0,40,NULL,1,1,NULL,0,NULL,0);
INSERT INTO seats VALUES
(1,1,1,1,'active',NULL,NULL,NULL,3,NULL,NULL,'[]'),
(2,1,1,2,'active',NULL,NULL,NULL,4,NULL,NULL,'[]'),
(3,1,1,3,'active',NULL,NULL,NULL,5,NULL,NULL,'[]'),
(4,1,2,1,'active',NULL,NULL,NULL,37,NULL,NULL,'[]'),
(5,1,2,2,'active',NULL,NULL,NULL,37,NULL,NULL,'[]');
INSERT INTO audiences VALUES
(1,1,1,1,'[][]',0,0),
(2,1,1,1,'[1][]',2,0),
(3,1,1,1,'[1, 2][]',3,0),
(4,1,1,1,'[1, 2, 3][]',4,0),
(5,1,1,0,'[2][(11, '''')]',27,0),
(6,1,1,0,'[2][(12, '''')]',29,0),
(7,1,2,1,'[][]',33,0),
(8,1,2,1,'[1][]',33,0),
(9,1,2,1,'[1, 2][]',33,0);
INSERT INTO audience_members VALUES
(1,2,1,NULL,''),
(1,3,1,NULL,''),
(1,3,2,NULL,''),
(1,4,1,NULL,''),
(1,4,2,NULL,''),
(1,4,3,NULL,''),
(1,5,2,NULL,''),
(1,5,NULL,11,''),
(1,6,2,NULL,''),
(1,6,NULL,12,''),
(1,8,1,NULL,''),
(1,9,1,NULL,''),
(1,9,2,NULL,'');
INSERT INTO lines VALUES
(1,1,1,1,'notice','Host','This channel is now a Salon. `/help` says how to play.',1803931200.0,NULL,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(2,1,1,1,'notice','Host','What is said in character here is stored by this bot''s operator and sent to a server chosen by the operator. The game masters (<@10>) can read every whisper and letter. To watch without your words being stored or sent, use `/privacy`.',1803931200.0,NULL,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(3,1,1,2,'host','Host','Fenwick joins the scene. Fenwick Okoro is the courier of the Travelling Office of Lost Property: a lanky, cheerful young man in a long orange scarf, who seems to know a shortcut to everywhere and a story about each.',1803931200.0,NULL,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(4,1,1,3,'host','Host','Odile joins the scene. Odile Varga is the small, upright, grey-haired woman who runs the Travelling Office of Lost Property. She carries a ledger everywhere and is known for being exact, dry and fair.',1803931200.0,NULL,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(5,1,1,4,'host','Host','Tuppence joins the scene. Tuppence is the porter of the Travelling Office of Lost Property: a very large, very gentle copper automaton with a faded luggage label tied to one wrist. They say little and carry a great deal.',1803931200.0,NULL,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(6,1,1,4,'player','','',1803931200.0,NULL,NULL,NULL,NULL,1,NULL,0,0,105,NULL,1,'aloud','',0,NULL,0,NULL,0,0),
(7,1,1,4,'character','Tuppence','I see.',1803931200.0,3,NULL,1,6,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(8,1,1,4,'player','Kit','The #ferry is late.',1803931200.0,NULL,11,NULL,NULL,1,NULL,0,0,107,'a0a9441ecdcfa23c4efd4aa1',0,'aloud','',0,NULL,0,NULL,0,0),
(9,1,1,4,'character','Fenwick','I see.',1803931200.0,1,NULL,2,8,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(10,1,1,4,'character','Odile','I see.',1803931200.0,2,NULL,3,9,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(11,1,1,4,'character','Tuppence','I see.',1803931200.0,3,NULL,4,10,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(12,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(13,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(14,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(15,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(16,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(17,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(18,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(19,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(20,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(21,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(22,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(23,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(24,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(25,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(26,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(27,1,1,4,'player','Kit','Rain falls.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(28,1,1,5,'player','Kit','The key is under the mat.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'whisper','Odile',1,NULL,0,NULL,0,0),
(29,1,1,5,'character','Odile','I see.',1803931200.0,2,NULL,5,28,0,NULL,0,0,NULL,NULL,0,'whisper','Kit',1,28,0,NULL,0,0),
(30,1,1,6,'player','Lou','Come at dusk.',1803931200.0,NULL,12,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'letter','Odile',1,NULL,0,NULL,0,0),
(31,1,1,4,'notice','Host','Someone has added a line, to stay out of the story: **spiders**.',1803931200.0,NULL,11,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(32,1,1,4,'player','Lou','Odile, well?',1803931200.0,NULL,12,NULL,NULL,1,NULL,0,0,113,'681151bc1868416e0969c0c4',0,'aloud','',0,NULL,0,NULL,0,0),
(33,1,1,4,'character','Odile','I see.',1803931200.0,2,NULL,7,32,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(34,1,2,9,'notice','Host','This thread is an Enclave, where Fenwick and Odile talk by themselves. They do not hear what anyone writes here.
**The topic**
The ferry is late.',1803931200.0,NULL,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(35,1,2,9,'notice','Host','What is said in character here is stored by this bot''s operator and sent to a server chosen by the operator. The game masters (<@10>) can read every whisper and letter. To watch without your words being stored or sent, use `/privacy`.',1803931200.0,NULL,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(36,1,2,9,'notice','Host','The first run begins. It ends at 2 turns.',1803931200.0,NULL,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(37,1,2,9,'host','Host','The company has the room to itself.',1803931200.0,NULL,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(38,1,2,9,'character','Fenwick','I see.',1803931200.0,1,NULL,8,37,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(39,1,2,9,'host','Host','One turn to speak remains. Settle what you can, and bring it to a close.',1803931200.0,NULL,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(40,1,2,9,'character','Odile','I see.',1803931202.5,2,NULL,9,39,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(41,1,2,9,'notice','Host','The run is over: it reached its cap on turns. It took 2 turns, 2,652 dear tokens and 2 s, at an unknown price.',1803931202.5,NULL,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0),
(42,1,2,9,'notice','Host','**Recap**
They spoke of nothing.',1803931202.5,NULL,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,0,'aloud','',0,NULL,0,NULL,0,0);
INSERT INTO versions VALUES
(1,1,33,'I see.',6);
INSERT INTO posts VALUES
(100,1,1,1,NULL,'441a8dcdf290bfafc700ceba'),
(101,1,1,2,NULL,'a501a7a2cba542bc007b8f8c'),
(102,1,1,3,NULL,'5c9ae87058f2f279b9477c17'),
(103,1,1,4,NULL,'f67f3e04eaeb3262f5b5a4b4'),
(104,1,1,5,NULL,'272c2b3a736a99a856259a31'),
(106,1,1,7,NULL,'b444f0d93ec835dce3b2e052'),
(108,1,1,9,NULL,'b444f0d93ec835dce3b2e052'),
(109,1,1,10,NULL,'b444f0d93ec835dce3b2e052'),
(110,1,1,11,NULL,'b444f0d93ec835dce3b2e052'),
(112,1,1,31,NULL,'912367099b6e148d01f3356f'),
(114,1,1,33,NULL,'b444f0d93ec835dce3b2e052'),
(115,1,2,34,NULL,'7ea46730317b19a835efc300'),
(116,1,2,35,NULL,'a501a7a2cba542bc007b8f8c'),
(117,1,2,36,NULL,'d374fca827b2a709f41f3138'),
(118,1,2,37,NULL,'7513c75e98329a3d6bbcfee7'),
(119,1,2,38,NULL,'b444f0d93ec835dce3b2e052'),
(120,1,2,39,NULL,'d84a2c1fd7bf5b6fb70efacc'),
(121,1,2,40,NULL,'b444f0d93ec835dce3b2e052'),
(122,1,2,41,NULL,'920b668ac7be773ec4ece9b5'),
(123,1,2,42,NULL,'97357f47f30f5caff2d8de6d');
INSERT INTO turns VALUES
(1,1,1,3,'saved','[5, 6]','[13]','default',1803931200.0,'[]'),
(2,1,1,1,'saved','[3, 4, 5, 7, 8]','[11]','default',1803931200.0,'[]'),
(3,1,1,2,'saved','[4, 5, 7, 8, 9]','[11]','default',1803931200.0,'[]'),
(4,1,1,3,'saved','[5, 7, 8, 9, 10]','[11]','default',1803931200.0,'[]'),
(5,1,1,2,'saved','[4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28]','[11]','default',1803931200.0,'[]'),
(6,1,1,2,'saved','[4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 32]','[12]','default',1803931200.0,'[1]'),
(7,1,1,2,'saved','[4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 32]','[12]','default',1803931200.0,'[1]'),
(8,1,2,1,'saved','[37]','[]','default',1803931200.0,'[]'),
(9,1,2,2,'saved','[37, 38, 39]','[]','default',1803931202.5,'[]');
INSERT INTO prompts VALUES
(2,1,1,'[]'),
(3,1,1,'[]'),
(4,1,1,'[]'),
(5,1,1,'[]'),
(6,1,1,'[]'),
(7,1,1,'[]'),
(8,1,2,'[]'),
(9,1,2,'[]');
INSERT INTO ledger VALUES
(1,1,1,3,1,'voice','scripted',1803931200.0,1579,NULL,0,1,1,0,NULL),
(2,1,1,1,2,'voice','scripted',1803931200.0,1713,NULL,0,1,1,0,NULL),
(3,1,1,2,3,'voice','scripted',1803931200.0,1691,NULL,0,1,1,0,NULL),
(4,1,1,3,4,'voice','scripted',1803931200.0,1613,NULL,0,1,1,0,NULL),
(5,1,1,NULL,NULL,'chapters','scripted',1803931200.0,672,NULL,0,42,1,0,NULL),
(6,1,1,1,NULL,'readings','scripted',1803931200.0,1098,NULL,0,42,1,0,NULL),
(7,1,1,2,NULL,'readings','scripted',1803931200.0,1043,NULL,0,42,1,0,NULL),
(8,1,1,3,NULL,'readings','scripted',1803931200.0,980,NULL,0,42,1,0,NULL),
(9,1,1,2,5,'voice','scripted',1803931200.0,1756,NULL,0,1,1,0,NULL),
(10,1,1,2,6,'voice','scripted',1803931200.0,1854,NULL,0,1,1,0,NULL),
(11,1,1,2,7,'voice','scripted',1803931200.0,1770,NULL,0,1,1,0,NULL),
(12,1,2,1,8,'voice','scripted',1803931200.0,1321,NULL,0,1,1,1,1),
(13,1,2,2,9,'voice','scripted',1803931202.5,1331,NULL,0,1,1,1,1),
(14,1,2,NULL,NULL,'chapters','scripted',1803931202.5,538,NULL,0,43,1,1,1),
(15,1,2,1,NULL,'readings','scripted',1803931202.5,833,NULL,0,43,1,1,1),
(16,1,2,2,NULL,'readings','scripted',1803931202.5,835,NULL,0,43,1,1,1);
INSERT INTO chapters VALUES
(1,1,1,4,0,NULL,1,27,5,'{"summary":"They spoke of #ferry.","scene":{"place":{"text":"#ferry","as_of":27},"people":{"Kit":{"text":"#ferry","as_of":27}}}}',1,0,0,0.0),
(2,1,2,9,0,NULL,1,40,37,'{"summary":"They spoke of nothing.","scene":{"place":{"text":"nothing","as_of":40},"people":{"Kit":{"text":"nothing","as_of":40}}}}',1,0,0,0.0);
INSERT INTO readings VALUES
(1,1,1,1,1,27,1,0,0,0.0,NULL),
(2,1,1,2,1,27,1,0,0,0.0,NULL),
(3,1,1,3,1,27,1,0,0,0.0,NULL),
(4,1,2,1,1,40,1,0,0,0.0,NULL),
(5,1,2,2,1,40,1,0,0,0.0,NULL);
INSERT INTO memories VALUES
(1,1,1,1,1,'Kit','fact','There was talk of #ferry.','','salon',0.6,0,1803931200.0,'[3, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27]',NULL,0),
(2,1,2,1,2,'Kit','fact','There was talk of #ferry.','','salon',0.6,0,1803931200.0,'[4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27]',NULL,0),
(3,1,3,1,3,'Kit','fact','There was talk of #ferry.','','salon',0.6,0,1803931200.0,'[5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27]',NULL,0),
(4,1,1,2,4,'Kit','fact','There was talk of nothing.','','autonomous_room',0.6,0,1803931202.5,'[37, 38, 39, 40]',NULL,0),
(5,1,2,2,5,'Kit','fact','There was talk of nothing.','','autonomous_room',0.6,0,1803931202.5,'[37, 38, 39, 40]',NULL,0);
INSERT INTO passages VALUES
(3072,1,1,2,1,'Host',0,215,'1xfenwick 1xjoin 1xscene 1xokoro 1xcourier 1xtravel 1xoffic 1xlost 1xproperti 1xlanki 1xcheer 1xyoung 1xman 1xlong 1xorang 1xscarf 1xseem 1xknow 1xshortcut 1xeverywher 1xstori','',NULL),
(4096,1,1,3,1,'Host',0,200,'1xodil 1xjoin 1xscene 1xvarga 1xsmall 1xupright 1xgrey 1xhair 1xwoman 1xrun 1xtravel 1xoffic 1xlost 1xproperti 1xcarri 1xledger 1xeverywher 1xknown 1xexact 1xdri 1xfair','',NULL),
(5120,1,1,4,1,'Host',0,220,'1xtuppenc 1xjoin 1xscene 1xporter 1xtravel 1xoffic 1xlost 1xproperti 1xlarg 1xgentl 1xcopper 1xautomaton 1xfade 1xluggag 1xlabel 1xtie 1xone 1xwrist 1xsay 1xlittl 1xcarri 1xgreat 1xdeal','',NULL),
(7168,1,1,4,1,'Tuppence',0,6,'1xsee','',NULL),
(8192,1,1,4,1,'Kit',0,19,'1xferri 1xlate','',NULL),
(9216,1,1,4,1,'Fenwick',0,6,'1xsee','',NULL),
(10240,1,1,4,1,'Odile',0,6,'1xsee','',NULL),
(11264,1,1,4,1,'Tuppence',0,6,'1xsee','',NULL),
(12288,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(13312,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(14336,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(15360,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(16384,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(17408,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(18432,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(19456,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(20480,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(21504,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(22528,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(23552,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(24576,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(25600,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(26624,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(27648,1,1,4,1,'Kit',0,11,'1xrain 1xfall','',NULL),
(28672,1,1,5,0,'Kit',0,25,'1xkey 1xmat','',NULL),
(29696,1,1,5,0,'Odile',0,6,'1xsee','',NULL),
(30720,1,1,6,0,'Lou',0,13,'1xcome 1xdusk','',NULL),
(32768,1,1,4,1,'Lou',0,12,'1xodil 1xwell','',NULL),
(33792,1,1,4,1,'Odile',0,6,'1xsee','',NULL),
(37888,1,2,9,1,'Host',0,35,'2xcompani 2xroom','',NULL),
(38912,1,2,9,1,'Fenwick',0,6,'2xsee','',NULL),
(39936,1,2,9,1,'Host',0,72,'2xone 2xturn 2xspeak 2xremain 2xsettl 2xbring 2xclose','',NULL),
(40960,1,2,9,1,'Odile',0,6,'2xsee','',NULL);
INSERT INTO memory_vectors VALUES
(1,1,'',NULL),
(2,1,'',NULL),
(3,1,'',NULL),
(4,1,'',NULL),
(5,1,'',NULL);
INSERT INTO direct_messages VALUES
(111,1,11,29,0);
INSERT INTO informs VALUES
(1,1,1,10,'Odile','You are cold.',1,1803931200.0,0,0);
INSERT INTO informs_owed VALUES
(1,2,1,1);
INSERT INTO enclaves VALUES
(2,1,'room-200',2,0,0,0.0,1,2.5,'',12,NULL,1,NULL,NULL);
INSERT INTO runs VALUES
(1,1,2,1803931200.0,35,40,2,2652,0,2.5,NULL,0.0,2,2,'[]',0,NULL,0,'turns',0,42);
INSERT INTO boundaries VALUES
(1,1,1,11,0,'spiders');
INSERT INTO askers VALUES
(1,11,1803931200.0,2,1.0),
(1,11,1803931200.0,3,1.0),
(1,11,1803931200.0,4,1.0),
(1,11,1803931200.0,5,1.0),
(1,12,1803931200.0,6,1.0),
(1,12,1803931200.0,7,1.0),
(1,13,1803931200.0,1,1.0);
INSERT INTO erasures VALUES
(1,1,13,1803931200.0,1);
