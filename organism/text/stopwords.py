"""Each language's function words: too common to search by, and enough to tell the language."""

_LISTS = {
    "en": """a about above after again against all also am an and any are aren as at be because
        been before being below between both but by can cannot could couldn d did didn do does
        doesn doing don during each either few for from further had hadn has hasn have haven
        having he her here hers herself him himself his how i if in into is isn it its itself
        just ll m many me might more most much must my myself neither no nor not of on once only
        onto or other our ours ourselves over re s shall she should shouldn so some such t than
        that the their theirs them themselves then there these they this those through to too
        under until upon us ve very was wasn we were weren what when where whether which while
        who whom whose why will with would wouldn you your yours yourself""",
    "es": """a al algo algunas algunos ante antes aunque cada como con contra cual cuales cuando
        cuál cuáles cuándo cuánta cuántas cuánto cuántos cómo de del desde donde durante dónde e
        el ella ellas ellos en entre era eran es esa esas ese eso esos esta estaba estas este
        esto estos está están fue fueron ha había han hasta hay la las le les lo los me mi mucho
        muy más ni no nos o otra otras otro otros para pero por porque que quien quién quiénes
        qué se ser si sido sin sobre son su sus también te tiene todo todos tu un una unas uno
        unos y ya yo él""",
    "fr": """a au aussi aux avec avoir c ce ces cet cette combien comme comment d dans de des
        donc dont du elle elles en entre est et eux il ils j je l la le les leur leurs lui m mais
        me mes mon même n ne nous on ont ou où par pas plus pour pourquoi qu quand que quel
        quelle quelles quels qui quoi s sa sans se ses si son sont sous sur t tous tout très tu
        un une vos votre vous y à étaient était été être""",
    "de": """aber alle als also am an auch auf aus bei bis da damit dann das dass dem den denn
        der des die diese diesem diesen dieser dieses doch du durch ein eine einem einen einer
        eines er es für gegen haben hat hatte ich ihr ihre im in ist kann kein keine man mehr mit
        nach nicht noch nur ob oder ohne sehr sein seine sich sie sind so um und uns unter viele
        vom von vor wann war waren warum was weil welche welcher welches wenn wer werden wie wir
        wird wo wurde wurden zu zum zur zwischen über""",
    "it": """a ad agli ai al alla alle anche che chi ci come con cosa cui da dal dalla degli dei
        del dell della delle di dove e ed era essere fra gli ha hanno ho i il in io l la le lo
        loro ma mi molto ne nei nel nell nella nelle non o per perché più qual quale quali quando
        quanti quanto quella quello questa questo se si sono stato su sua sul sulla suo tra tutti
        un una uno è""",
    "pt": """a ao aos as até com como da das de depois do dos e ela elas ele eles em entre era
        essa esse esta este está estão eu foi foram há isso isto já mais mas me mesmo muito na
        nas nem no nos num numa não o onde os ou para pela pelas pelo pelos por porque quais qual
        quando quantos que quem se sem ser seu seus sobre sua suas são também tem um uma você à
        às é""",
    "nl": """aan al als bij dan dat de deze die dit door dus een en er geen had hebben heeft het
        hij hoe hun ik in is je kan maar meer met na naar niet nog of om omdat onder ook op over
        te tot tussen uit van veel voor waar waarom wanneer waren was wat we wel welke werd wie
        wij worden wordt ze zich zij zijn zo zou""",
    "sv": """alla att av blev de dem den denna deras det detta du där efter eller en ett från
        för hade han hans har hon hur här i inte jag kan man med mellan men mot mycket när och
        också om på sig sin ska som så till under utan vad var vara varför vem vi vid vilka
        vilken än är över""",
    "da": """af alle at blev bliver de dem den denne der deres det dette du efter eller en er et
        for fra han hans har havde hun hvad hvem hvilken hvis hvor hvordan hvorfor i ikke jeg kan
        man med meget mellem men mod noget når og også om på sig sin skal som så til ud under var
        ved vi være""",
    "no": """alle at av ble blir de dem den denne der deres det dette du eller en er et etter for
        fra hadde han hans har hun hva hvem hvilken hvis hvor hvordan hvorfor i ikke jeg kan man
        med mellom men mot mye noe når og også om på seg sin skal som så til under ut var ved vi
        være å""",
    "fi": """ei eivät että he hän ja jo joka jos jotka kanssa koska kuin kuinka kuka kun me miksi
        mikä milloin minä missä miten mitä mukaan mutta myös ne niin nämä ole oli olivat olla on
        ovat se sekä sen siitä sitä tai tämä tämän vain voi""",
    "tr": """ama ancak bazı ben bir biz bu bunu bunun da daha de değil en gibi hangi hem her ile
        ise için kadar kaç ki kim mi mu mı nasıl ne neden nedir nerede o olan olarak sonra ve
        veya ya çok önce şu""",
    "pl": """a aby ale bardzo by być był była było co czy dla dlaczego do gdy gdzie i ich jak
        jaki jako jego jej jest już kiedy kto która które który lub ma może na nie o od oraz po
        pod przez przy się są ta tak także te tego ten to tylko tym w z za ze że""",
    "ro": """a acest această al ale au ca care ce cel cine cu cum când că dar de despre din după
        e ea ei el era este fi fost iar la lor lui mai nu o pe pentru prin s sau se sunt să un
        unde unei unui în între și şi""",
    "id": """ada adalah akan apa atau bagaimana bahwa berapa bisa dalam dan dapat dari dengan di
        ia ini itu juga kami kapan karena ke kita lebih mana mengapa mereka oleh pada para saya
        sebagai sebuah siapa sudah telah tersebut tetapi tidak untuk yang""",
    "vi": """ai bao bị cho các có của cũng để đã đó được gì khi không là một mà những nào này như
        nhiêu ra sao sẽ thì trong trên tại từ và vào về vì với ở""",
    "ru": """а без бы был была были было быть в во вы где да для до его ее если есть еще её же за
        и из или им их к как какая какие какой когда которые который кто ли мы на не него нет но
        о об он она они оно от по под почему при с сколько со так также те то только у уже чем
        что чтобы эта эти это этого этот я""",
    "uk": """а або але би був була були було бути в ви від вона вони воно він де для до же з за
        коли ми на не ні по при про під скільки та так також те ти то тільки у хто це цей цього ця
        ці чи чому що щоб я як яка яке який якщо які є і із їх її його""",
    "fa": """آن آیا از است اما او این با بر برای به بود تا در را شد شده ما من های هر هم و چرا چه
        چگونه چیست که کجا یا یک""",
    "el": """αλλά από αυτή αυτό για δεν είναι ένα η ήταν θα και μια με να ο οι ποια ποιο ποιος
        που πότε πώς σε στα στη στην στο στον τα τη την της τι τις το τον του τους των ως ότι""",
    "ar": """أن أو أي أين إلى إن التي الذي بعد بين ثم ذلك على عن في قبل قد كان كانت كل كم كيف لا
        لم لماذا ما ماذا متى مع من هذا هذه هل هو هي و""",
    "hi": """इस उस एक और कब कर कहाँ का कि कितने किया किस की के कैसे को कौन क्या क्यों गया जो तो
        था थी थे नहीं ने पर भी में यह या लिए वह से ही है हैं हो""",
}

STOPWORDS = {code: frozenset(listed.casefold().split()) for code, listed in _LISTS.items()}
