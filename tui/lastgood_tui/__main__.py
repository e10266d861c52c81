from lastgood_tui.main import main

raise SystemExit(main())
