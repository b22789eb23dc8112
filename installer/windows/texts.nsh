; Our own texts. NSIS has the rest of each page. The translations are machine-made.
!macro Text NAME ENGLISH SPANISH INDONESIAN
  LangString ${NAME} ${LANG_ENGLISH} "${ENGLISH}"
  LangString ${NAME} ${LANG_SPANISH} "${SPANISH}"
  LangString ${NAME} ${LANG_INDONESIAN} "${INDONESIAN}"
!macroend

!define COMMAND_LINE_EN "Scarpline command line"
!define COMMAND_LINE_ES "Scarpline (línea de comandos)"
!define COMMAND_LINE_ID "Scarpline (baris perintah)"
!insertmacro Text CommandLine "${COMMAND_LINE_EN}" "${COMMAND_LINE_ES}" "${COMMAND_LINE_ID}"

!insertmacro Text ProjectType "Scarpline project" "Proyecto de Scarpline" "Proyek Scarpline"

!insertmacro Text WrongWindows \
  "Scarpline needs 64-bit Windows 10 or later." \
  "Scarpline necesita Windows 10 o posterior, de 64 bits." \
  "Scarpline memerlukan Windows 10 atau yang lebih baru, versi 64-bit."

!insertmacro Text Running \
  "Scarpline is running. Close it, then press Retry." \
  "Scarpline está abierto. Ciérrelo y luego pulse Reintentar." \
  "Scarpline sedang berjalan. Tutup programnya, lalu tekan Coba Lagi."

!insertmacro Text OtherProgram \
  "$INSTDIR contains another program. Choose another folder." \
  "$INSTDIR contiene otro programa. Elija otra carpeta." \
  "$INSTDIR berisi program lain. Pilih folder lain."

!insertmacro Text Removal \
  "Scarpline will be removed. Your projects stay where they are." \
  "Se desinstalará Scarpline. Sus proyectos se quedan donde están." \
  "Scarpline akan dihapus. Proyek Anda tetap berada di tempatnya."
