// Removes tensors that exist only to be a view for one call. Run it after `wick-migrate rewrite`:
//
//     spatch --macro-file-builtins macros.h --sp-file temporaries.cocci --in-place FILE.c
//
// First, `new` and a view become the view's constructor, in either spelling. Then a constructor,
// one call of the core and `free` become that call, if the tensor has no other use.

@@
type T;
identifier t;
expression list view;
symbol free, new, transpose, select, narrow, newTranspose, newSelect, newNarrow;
@@
(
- T t = THTensor_(new)();
- THTensor_(transpose)(t, view);
+ T t = THTensor_(newTranspose)(view);
|
- T t = THTensor_(new)();
- THTensor_(select)(t, view);
+ T t = THTensor_(newSelect)(view);
|
- T t = THTensor_(new)();
- THTensor_(narrow)(t, view);
+ T t = THTensor_(newNarrow)(view);
)
  wick_th_check(<+... WICK_TH(t) ...+>);

@harmless@
identifier t, release =~ "^TH[A-Za-z]+Tensor_free$";
position p;
@@
 \( WICK_TH(t@p) \| release(t@p) \| THTensor_(free)(t@p) \)

@needed exists@
type T;
identifier t;
expression made;
position declared, p != harmless.p;
@@
  T t@declared = made;
  ... when any
  t@p

@unneeded@
type T;
identifier t;
expression made;
position p != needed.declared;
@@
  T t@p = made;

@impure@
type T;
identifier t;
expression e, other;
assignment operator set;
position unneeded.p;
@@
  T t@p = <+... \( e++ \| e-- \| ++e \| --e \| e set other \) ...+>;

@depends on !impure@
type T;
identifier t, release =~ "^TH[A-Za-z]+Tensor_free$";
identifier make_transpose =~ "^TH[A-Za-z]+Tensor_newTranspose$";
identifier make_select =~ "^TH[A-Za-z]+Tensor_newSelect$";
identifier make_narrow =~ "^TH[A-Za-z]+Tensor_newNarrow$";
expression list view;
position unneeded.p;
@@
(
- T t@p = \( make_transpose(view) \| THTensor_(newTranspose)(view) \);
  wick_th_check(<+...
-     WICK_TH(t)
+     WICK_TH_TRANSPOSE(view)
  ...+>);
|
- T t@p = \( make_select(view) \| THTensor_(newSelect)(view) \);
  wick_th_check(<+...
-     WICK_TH(t)
+     WICK_TH_SELECT(view)
  ...+>);
|
- T t@p = \( make_narrow(view) \| THTensor_(newNarrow)(view) \);
  wick_th_check(<+...
-     WICK_TH(t)
+     WICK_TH_NARROW(view)
  ...+>);
)
- \( release(t) \| THTensor_(free)(t) \);
