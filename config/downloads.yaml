# Each file that a data set may fetch, by its path in a mirror: its checksum, and where to find it.

downloads:
  uci/breast-cancer-wisconsin.data:
    sha256: 402c585309c399237740f635ef9919dc512cca12cbeb20de5e563a4593f22b64
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/breast-cancer-wisconsin/breast-cancer-wisconsin.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/breast-cancer-wisconsin-original/breast-cancer-wisconsin.data.orig
  uci/bupa.data:
    sha256: a166a3e7a6f4dc41aaaedc59a107e57d8adcaeb8821f0873d756982f1ea74c92
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/liver-disorders/bupa.data
      - https://raw.githubusercontent.com/PepeAlex/BUPA_Liver_Disorders/130ad6c36a4e77020b680c3681747d6e39ef2418/bupa.data
  uci/crx.data:
    sha256: fff49bc186cbddb3ace7371d40d9fbbb3af4f126019c13ff3f562249b1454f4d
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/credit-screening/crx.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/credit-approval/credit-approval.data.orig
  uci/glass.data:
    sha256: dd67373f4baf2807345df02cbfef2093d342e61ad0d82a4fb79af43ef8ce449d
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/glass/glass.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/glass-identification/glass-identification.data.orig
  uci/processed.cleveland.data:
    sha256: a74b7efa387bc9d108d7d0115d831fe9b414b29ae7124f331b622b4efa0427c8
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/heart-disease/processed.cleveland.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/heart-disease-cleveland/heart-disease-cleveland.data.orig
  uci/haberman.data:
    sha256: b4b7a32586a5668f9f4d6dc8be9d1bc8cd4822523affb1f6b5bfc350681ef3e2
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/haberman/haberman.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/haberman-survival/haberman-survival.data.orig
  uci/house-votes-84.data:
    sha256: c87c14110a5ba91d4a1e313ec7392824458152bf071fa5f5452340488337936e
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/voting-records/house-votes-84.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/congressional-voting-records/congressional-voting-records.data.orig
  uci/sat.trn:
    sha256: e896dc88a960fa2404160fc4c3cb3dc53fcf4afd80ba920bf2d261bd42d12613
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/satimage/sat.trn
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/statlog-project-landsat-satellite/statlog-project-landsat-satellite.data.orig
  uci/sat.tst:
    sha256: 4b9167b8a92baafafed7c8809aef86d0683a5e685c19d98d119fa6974f0f2479
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/satimage/sat.tst
      - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/sat.tst
  uci/spambase.data:
    sha256: ebec58cfca94ea61c77df632314acae15bad410f4769d38b1a66cb41050e3431
    # UCI's own copy has other line ends, and so another checksum.
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/spambase/spambase.data.orig
  uci/magic04.data:
    sha256: e9314b7ebd4b4b59a3b3d65f7316663963777b16a46786877651dbbaa640b36a
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/magic/magic04.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/magic-gamma-telescope/magic-gamma-telescope.data.orig
  uci/letter-recognition.data:
    sha256: 2b89f3602cf768d3c8355267d2f13f2417809e101fc2b5ceee10db19a60de6e2
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/letter-recognition/letter-recognition.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/letter-recognition/letter-recognition.data.orig
  wipo-d/train-D.npy:
    sha256: eee105cfe6b91e04e3d964061a4cc2f04df2f53c1fadec063f9d902e467ab0b9
    urls:
      - https://raw.githubusercontent.com/ermlickw/AIT690/21c14920c555c079c9b80e8b5b140ea597ec0afd/PatentPredictionProject/train-D.npy
  wipo-d/test-D.npy:
    sha256: 57e4a0a7a293cd13402b80a9d7dd2ad21cbec7f1e580d5fb3a495479b72d692d
    urls:
      - https://raw.githubusercontent.com/ermlickw/AIT690/21c14920c555c079c9b80e8b5b140ea597ec0afd/PatentPredictionProject/test-D.npy
  wipo-d/trainDirectory.txt:
    sha256: 750d487a33646bf28f609d0bf6fcfeee03e2d01fa59d1a93bd8010fb441b0421
    urls:
      - https://raw.githubusercontent.com/lo2aayy/patent-classification/39c6d1a1675caa5e195b53ad16918cc0198a9a96/resources/trainDirectory.txt
  wipo-d/testDirectory.txt:
    sha256: 5bc11b84e1714cee6b8e3b4893128de6150b01920096bb8fc47066d305f5c635
    urls:
      - https://raw.githubusercontent.com/lo2aayy/patent-classification/39c6d1a1675caa5e195b53ad16918cc0198a9a96/resources/testDirectory.txt
  dmoz/cat_hier.txt:
    sha256: 3b20862d08730f5a5a3a03b166d6e30e702cd8c2ccdaef30f7e52dd84d7632ef
    urls:
      - https://raw.githubusercontent.com/krispingal/hier_txt_classifier/dc116fa87fcc8d2d08b70434ac1e617e308165b6/dry-run_lshtc_dataset/cat_hier.txt
  dmoz/train.txt:
    sha256: ee6a46c92ea2c6de5f7b43d9ea4c5b1fc7cf0f482663b900f2a8bbba84b6f359
    urls:
      - https://raw.githubusercontent.com/krispingal/hier_txt_classifier/dc116fa87fcc8d2d08b70434ac1e617e308165b6/dry-run_lshtc_dataset/Task2_Train:RDFData_Test:CrawlData/train.txt
  dmoz/validation.txt:
    sha256: 59da862fca05901698ca5813d9fef59fa022b3180be297c672ddf156ec48deaf
    urls:
      - https://raw.githubusercontent.com/krispingal/hier_txt_classifier/dc116fa87fcc8d2d08b70434ac1e617e308165b6/dry-run_lshtc_dataset/Task2_Train:RDFData_Test:CrawlData/validation.txt
  osha/severeinjury.csv.zip:
    sha256: 901a2a3f70e4639a453e00cbbb90941acc348d38fd31c8182a5c6f56d4cda857
    urls:
      - https://raw.githubusercontent.com/Roberttheachiever/SeverlyInjuriedWorkers/2f93eeabdc536997475ae278111a9741a8e04c1e/severeinjury.csv.zip
  panel/annthyroid.data:
    sha256: 3da53a156bda36cb0c97e9f4b6b111c9226c54c4aa00230de5604b787c47e3a6
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/thyroid-disease-ann-thyroid/thyroid-disease-ann-thyroid.data.orig
  panel/balance.data:
    sha256: 5611187ef7345d807aa8ae22615945ade52a190537c0b1434bd44c3e877c5bb4
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/balance-scale/balance-scale.data.orig
  panel/blood.data:
    sha256: cc51b225953b0c4110c6193004af8ce8f5147cdb2c14e73ee726ee49b96fe08e
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/blood-transfusion-service-center/blood-transfusion-service-center.data.orig
  panel/car.data:
    sha256: b703a9ac69f11e64ce8c223c0a40de4d2e9d769f7fb20be5f8f2e8a619893d83
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/car-evaluation/car-evaluation.data.orig
  panel/colic.data:
    sha256: 270db486c78796143ffa84b4808118b3d4b96d1bd0f70bf22b3bb0bfca21e547
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/horse-colic/horse-colic.data.orig
  panel/ecoli.data:
    sha256: 008bd8fbb1d8b34040c3c8c4e987cac2a7ebf116e008b140cc6441be5261ba1d
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/ecoli/ecoli.data.orig
  panel/euthyroid.data:
    sha256: 6b93c0a10c6a1760d47864eb9f4592750cbfac389d9a64b9feec17f2690374c4
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/thyroid-disease-sick-euthyroid/thyroid-disease-sick-euthyroid.data.orig
  panel/german.data:
    sha256: b21f3d81db8071257d5ff1deaeba1fd4303b62712e6fcc9715c7a86202cb5871
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/statlog-project-german-credit/statlog-project-german-credit.data.orig
  panel/hepatitis.data:
    sha256: 9971f9d18abb4fc9dd6749eefb0f864b36fa7bdd59f54188c0b148a5c28214bc
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/hepatitis/hepatitis.data.orig
  panel/hillvalley.data:
    sha256: 65bb49be0f8fd8219ab71830365674eb390935af77ce747dcbebfa081d162982
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/hill-valley-noise/hill-valley-noise.data.orig
  panel/ilpd.data:
    sha256: 23d74e0035f319efff79ed2d71de63d5c771ce7ad748e79b98812b0224d60901
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/indian-liver-patient/indian-liver-patient.data.orig
  panel/iris.data:
    sha256: 6f608b71a7317216319b4d27b4d9bc84e6abd734eda7872b71a458569e2656c0
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/iris/iris.data.orig
  panel/krkp.data:
    sha256: 70a5540902b4063d3977d3e820ac5b9fe5624eb5d93709eee5d50d7a94fca205
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/chess-king-rook-vs-king-pawn/chess-king-rook-vs-king-pawn.data.orig
  panel/monks2.data:
    sha256: 7ebcc278005737caad0cd52e6aa31256a2c3174da8047faf4ac3a9d35edbdaa8
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/monks-problems-2/monks-problems-2.data.orig
  panel/mushroom.data:
    sha256: e65d082030501a3ebcbcd7c9f7c71aa9d28fdfff463bf4cf4716a3fe13ac360e
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/mushroom/mushroom.data.orig
  panel/newthyroid.data:
    sha256: 0760039b928ecba5170f377b8fd96caaf55ed26f9861511c52f81395a9d8227a
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/thyroid-disease-new-thyroid/thyroid-disease-new-thyroid.data.orig
  panel/nursery.data:
    sha256: 8e0389c3dd37590248a921c2726d869ee96b817761a35eb8416afa24f31f931d
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/nursery/nursery.data.orig
  panel/optdigits.data:
    sha256: e1b683cc211604fe8fd8c4417e6a69f31380e0c61d4af22e93cc21e9257ffedd
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/optical-recognition-handwritten-digits/optical-recognition-handwritten-digits.data.orig
  panel/ozone.data:
    sha256: 9a24c3e5c43570148869fec02edcd44dd1cb06e97c2bbc0b6ab24ebdd21de37e
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/ozone-level-detection-eight/ozone-level-detection-eight.data.orig
  panel/parkinsons.data:
    sha256: 455009076cd278efb0b2fb9307c0682834c477fa582ca6c10367128dd7a1c6db
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/parkinsons/parkinsons.data.orig
  panel/relax.data:
    sha256: 1ecf14f6bbb2c127d22c168a074e5d13b3010a99f51baff18245d02e301ab4b6
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/planning-relax/planning-relax.data.orig
  panel/seeds.data:
    sha256: 1f3f83c0d8485ae9148061389d19628607e3f5660e3d6f40ec9102fb398bb12f
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/seeds/seeds.data.orig
  panel/segment.data:
    sha256: ed5b5aee8081bbe875357149f73f50d7085e22cc0897f5b52eb7b52fea969a5b
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/image-segmentation/image-segmentation.data.orig
  panel/seismic.data:
    sha256: 5270a183c9cd879662b69bcfcad7d1962a7da571a1cc9e528d29c11d46c4c80c
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/seismic-bumps/seismic-bumps.data.orig
  panel/tae.data:
    sha256: e83ec0a1000f4d2a7d19de9de2fc8c381357304c5c8ff942779136a9e0eefca4
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/teaching-assistant-evaluation/teaching-assistant-evaluation.data.orig
  panel/thoracic.data:
    sha256: e928bc49e8fdd64aba37b9c65b116fb20e7f598fc8a20d2d1dac1f29e63e5663
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/thoracic-surgery/thoracic-surgery.data.orig
  panel/wdbc.data:
    sha256: d606af411f3e5be8a317a5a8b652b425aaf0ff38ca683d5327ffff94c3695f4a
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/breast-cancer-wisconsin-diagnostic/breast-cancer-wisconsin-diagnostic.data.orig
  panel/wine.data:
    sha256: 6be6b1203f3d51df0b553a70e57b8a723cd405683958204f96d23d7cd6aea659
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/wine/wine.data.orig
  panel/wpbc.data:
    sha256: f2bd5ccdb6086fa832370dc043319907430cf6bfcfd3b96a3961a357be345c8e
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/breast-cancer-wisconsin-prognostic/breast-cancer-wisconsin-prognostic.data.orig
  panel/yeast.data:
    sha256: 7cf61776fc04f527f93bf57a327b863893a1225d82df02d457e8950173218258
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/yeast/yeast.data.orig
  codes/uk-sic-index.xlsx:
    sha256: dcd36353d6e359550f88f9070557a974e8a020998fbf75b55b02d38e49912eac
    urls:
      - https://raw.githubusercontent.com/ONSdigital/sic-classification-utils/65e068dab062ddf8eda14e1cfa679c80f28cf60a/src/industrial_classification_utils/data/sic_index/uksic2007indexeswithaddendumdecember2022.xlsx
  codes/uk-sic-book.xlsx:
    sha256: f5090c89938b1f24f7b1498530bc99f520abf4198a3af3f3655814c094cc0944
    urls:
      - https://raw.githubusercontent.com/ONSdigital/sic-classification-utils/65e068dab062ddf8eda14e1cfa679c80f28cf60a/src/industrial_classification_utils/data/sic_index/publisheduksicsummaryofstructureworksheet.xlsx
  codes/us-soc-titles.xlsx:
    sha256: 921554e04f33438755c2e524fd23fbcf340512efbd9dac57ef490ba0f72d1dd8
    urls:
      - https://raw.githubusercontent.com/danfromstl/SOC_2026_classExpansion/6a939baf635c2ad38eb05e45e5f47a061d57fcb0/sourceDocs/soc_2018_direct_match_title_file.xlsx
  codes/us-soc-book.xlsx:
    sha256: ade08af40923266f3a854842e888ca3e93c15b26a147c20a2b12a61f4c4f4077
    urls:
      - https://raw.githubusercontent.com/zapplecat/vinlander/11761830842305cdedbba7dfd50ae1afb55fa2d8/data/soc_structure_2018.xlsx
  codes/receipts.csv:
    sha256: 6cbc293754ec4948bf01ffed48c03e096f7dd854faafec627ee0106ee03163c5
    urls:
      - https://raw.githubusercontent.com/InseeFrLab/codif-coicop-bdf/f4003be1e95ade3fbb4b4f578a500eb7c7952806/coicop-bdf-classifier/data/annotated/tickets_application.csv
  codes/receipts-book.csv:
    sha256: fb52b022f4bf9b37580c91d23b8f76d5dd52cfc1319587c76b43eceb872fdd29
    urls:
      - https://raw.githubusercontent.com/InseeFrLab/codif-coicop-bdf/f4003be1e95ade3fbb4b4f578a500eb7c7952806/coicop-bdf-classifier/data/coicop_et_codes_techniques.csv
  codes/cbo.csv:
    sha256: 65ad95ccde9682309c51704fd4176dcef6f7fc8ad61a198fee3b9b0bad3bbfd4
    urls:
      - https://raw.githubusercontent.com/datasets-br/cbo/92c3bbbf1dbb201530b7058b24f755303a437757/data/lista.csv
  codes/oiics-book.xlsx:
    sha256: 96fc28f7138ad8d7e6699569f8d7f04c80b64270034d02a7341884667b8e19b6
    urls:
      - https://raw.githubusercontent.com/NevinGinson/hse-osha-injury-analytics/78b2ff64adff26413809c16aeed2450372930cd0/data/oiics_201_code_list.xlsx
  codes/kldb-titles.xlsx:
    sha256: efe64ca8028d886ce55a3e75add250d8b3bfbe0db57b0e21b6b7fd3fcb9b0bcf
    urls:
      - https://raw.githubusercontent.com/occupationMeasurement/occupationMeasurement/41b67fca0081445d351f8d4f19fb2c635f860eeb/data-raw/Gesamtberufsliste_der_BA_Januar_2019.xlsx
  intents/BANKING77/train_10/seq.in:
    sha256: 3b9f7eebee78ed65ccb37fbc94f1be381f59860c83a2f855c59836d2fdcc73b4
    urls:
      - https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/BANKING77/train_10/seq.in
  intents/BANKING77/train_10/label:
    sha256: bbd4fc38a7bf95940f3d010453a7d3ed22641b0c211d76752f84c92421885b01
    urls:
      - https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/BANKING77/train_10/label
  intents/BANKING77/test/seq.in:
    sha256: 0fee79ac6587b8842e7c6a2aeef90f336e91a1b4556524b6a43e4fcfdd9d49d4
    urls:
      - https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/BANKING77/test/seq.in
  intents/BANKING77/test/label:
    sha256: 70ae5f494bf8ad54d9315333bf8bc69ebb52fd8604bb7a3c0cbd0487d8695c18
    urls:
      - https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/BANKING77/test/label
  intents/CLINC150/train_10/seq.in:
    sha256: f03385d063e5139723aeb94cc1014409d87aecd19bab46a301d025c2e012fa9d
    urls:
      - https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/CLINC150/train_10/seq.in
  intents/CLINC150/train_10/label:
    sha256: 5e35540a477d0d255dbc7a99b352ca276fb6cc2e52b21b3f5c26f9cec8d0d647
    urls:
      - https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/CLINC150/train_10/label
  intents/CLINC150/test/seq.in:
    sha256: aa1ce72b5dd7e3ac7b60d35dc0e59ce481f80c1714733ba4d792c54d0b2d88d1
    urls:
      - https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/CLINC150/test/seq.in
  intents/CLINC150/test/label:
    sha256: 23305bdd8312f289c70290db66ae8c51d19b6b8d2cc4130a744c4cc97cda06a6
    urls:
      - https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/CLINC150/test/label
  intents/HWU64/train_10/seq.in:
    sha256: 285193d07bb7fc7e26346924a55a991c581ad6445c2762b4beaf5ecd35df612a
    urls:
      - https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/HWU64/train_10/seq.in
  intents/HWU64/train_10/label:
    sha256: c40a013fa9b98df59c4a58e069cc543d003e89e2426633ab6e964f84f3773454
    urls:
      - https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/HWU64/train_10/label
  intents/HWU64/test/seq.in:
    sha256: c0129df86114872dd58ac48448fd5559ed6679895b1938f469cf360f7c85ba79
    urls:
      - https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/HWU64/test/seq.in
  intents/HWU64/test/label:
    sha256: aec9b5c05528709ec48202dddd7ee1789536a5562866d91feef102d5d9476815
    urls:
      - https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/HWU64/test/label
  intents/domains.json:
    sha256: b947b579d3b8e74b06f93b01083d8efaff2888b43a3e362533bd88a6e1211b3a
    urls:
      - https://raw.githubusercontent.com/clinc/oos-eval/828f8093932c8fe6ca7936c3d2e52903b1c523de/data/domains.json
  inpi/Patente_2670_08032022.xml:
    sha256: a5fffc016bc740a3862a372eb25885f13f7c84cfae0744005125bb1a952506f3
    urls:
      - https://raw.githubusercontent.com/antonioabrantes/patentes/a1ed51fe18b25f5a2c110ab6f736a7e6e8e935e1/revistas/Patente_2670_08032022.xml
  inpi/Patente_2676_19042022.xml:
    sha256: 4afa7ac8e20af27181616164a69b8a70465ea1c4cd9a351bd3ab016049c52beb
    urls:
      - https://raw.githubusercontent.com/antonioabrantes/patentes/a1ed51fe18b25f5a2c110ab6f736a7e6e8e935e1/revistas/Patente_2676_19042022.xml
  inpi/Patente_2677_26042022.xml:
    sha256: b794561c292d45aa73083d013e4fb659e7beebe19000f380f590031e586ede37
    urls:
      - https://raw.githubusercontent.com/antonioabrantes/patentes/a1ed51fe18b25f5a2c110ab6f736a7e6e8e935e1/revistas/Patente_2677_26042022.xml
  inpi/Patente_2691_02082022.xml:
    sha256: 280b8879b692209bba84a87d8b4cea7dcf611c92c4ffae3a7a9a6bf6af6d74f6
    urls:
      - https://raw.githubusercontent.com/antonioabrantes/patentes/a1ed51fe18b25f5a2c110ab6f736a7e6e8e935e1/revistas/Patente_2691_02082022.xml
  inpi/Patente_2702_18102022.xml:
    sha256: c725ebb4d5ea69936cb535129ee3968ce51670f05a8cbdf2c4a4a52d77da7cfd
    urls:
      - https://raw.githubusercontent.com/antonioabrantes/patentes/a1ed51fe18b25f5a2c110ab6f736a7e6e8e935e1/revistas/Patente_2702_18102022.xml
  inpi/Patente_2704_01112022.xml:
    sha256: e68625ae63e00f06ce3610949a1d8b7950aadecf722cafc04c51521fc88e6e1c
    urls:
      - https://raw.githubusercontent.com/antonioabrantes/patentes/a1ed51fe18b25f5a2c110ab6f736a7e6e8e935e1/revistas/Patente_2704_01112022.xml
  inpi/Patente_2707_22112022.xml:
    sha256: d91d2885c7afec7f07f39cd90fbd0035c5fa7c2a7206ddee8693d74835966f40
    urls:
      - https://raw.githubusercontent.com/antonioabrantes/patentes/a1ed51fe18b25f5a2c110ab6f736a7e6e8e935e1/revistas/Patente_2707_22112022.xml
